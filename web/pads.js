// Gamepads, and the touch screen's buttons, which the game treats as one more gamepad.
"use strict";

const padImports = (() => {
  // The buttons' names, in the order of BUTTONS in controls/pad.rs.
  const BUTTONS = ["jump", "back", "restart", "pause", "overlay", "left", "right", "down", "up", "grab", "screen"];

  // The first id of TOUCH_BUTTONS in controls/pad.rs.
  const FIRST_TOUCH = 32;

  // The standard gamepad's button numbers for the first ten of BUTTONS.
  const STANDARD_MAPPING = [0, 1, 3, 9, 8, 14, 15, 13, 12, 2];

  // The buttons that most gamepads agree on, for one that the browser does not know. Restart is left out, because a
  // wrong guess would end the run.
  const FALLBACK_MAPPING = { 0: "jump", 1: "back", 2: "grab", 7: "pause", 9: "pause" };
  const NO_CHANGE = -1, INTERRUPTED = -2;

  // Stick hysteresis, as fractions of full travel. These match STICK_THRESHOLDS in controls/pad.rs.
  const PUSHED = 0.5, RELEASED = 0.35;

  const panel = document.getElementById("touch");
  const changes = [], centred = new Set();
  let touched = new Set(), pressed = new Set(), held = [new Set(), new Set()], sawMenu = false, offers = 0;
  const named = (name) => panel.querySelector(`[data-button="${name}"]`);

  // The buttons that are shown only in scenes that use them, in the order of Offer in controls/touch.rs. The next bit
  // hides the arrows.
  const OFFERS = ["up", "grab", "back", "super"].map(named);

  addEventListener("surefoot-labels", ({ detail }) => {
    for (const [name, label] of Object.entries(JSON.parse(detail))) named(name).textContent = label;
  });

  // The button that was touched last stays when a menu opens, until the player touches something else. One more tap on
  // it would otherwise choose the row beneath.
  function linger(button) {
    panel.querySelector(".lingers")?.classList.remove("lingers");
    if (["jump", "pause"].includes(button?.dataset.button)) button.classList.add("lingers");
  }
  addEventListener("touchstart", ({ target }) => linger(target.closest("[data-button]")), true);

  function update() {
    for (const [device, now] of [pressed, touched].entries()) {
      BUTTONS.forEach((name, index) => {
        if (now.has(name) !== held[device].has(name)) changes.push(2 * (device * FIRST_TOUCH + index) + now.has(name));
      });
    }
    if ([...pressed].some((name) => !held[0].has(name))) dispatchEvent(new Event("surefoot-pad"));
    held = [pressed, touched];
  }

  function tap(name) {
    const id = FIRST_TOUCH + BUTTONS.indexOf(name);
    changes.push(2 * id + 1, 2 * id);
  }

  // Buttons follow each finger's current position, so that a thumb can slide from one to the next. Retry and Pause
  // respond only to a finger that both lands and lifts on them.
  function trackTouches(event) {
    if (event.cancelable) event.preventDefault();
    const under = (touch) => document.elementFromPoint(touch.clientX, touch.clientY)?.closest("[data-button]");
    const isTool = (button) => button?.closest(".tool");
    for (const touch of event.type === "touchend" ? event.changedTouches : []) {
      if (isTool(touch.target) && touch.target === under(touch)) tap(touch.target.dataset.button);
    }
    const buttons = [...event.touches].map(under).filter((button) => button && !isTool(button));
    panel.querySelectorAll("[data-button]").forEach((button) => button.classList.toggle("down", buttons.includes(button)));
    touched = new Set(buttons.flatMap(({ dataset: { button } }) => (button === "super" ? ["down", "jump"] : button)));
    update();
  }
  for (const type of ["touchstart", "touchmove", "touchend", "touchcancel"]) {
    panel.addEventListener(type, trackTouches, { passive: false });
  }

  function showButtons() {
    panel.hidden = false;
    // This has no action, but makes the game's hints name touch buttons instead of keys.
    tap("screen");
  }
  if (matchMedia("(pointer: coarse)").matches) showButtons();
  addEventListener("touchstart", showButtons, true);
  addEventListener("keydown", () => { panel.hidden = true; }, true);

  function readGamepads() {
    const now = new Set();
    let pads = [];
    try {
      pads = [...navigator.getGamepads()].filter((pad) => pad);
    } catch {
      // A frame that embeds the game may forbid gamepads.
    }
    for (const { index: slot, mapping, buttons, axes: [x = 0, y = 0] } of pads) {
      if (mapping !== "standard") {
        // Pedals and throttles rest at one end, and would hold a direction for ever.
        if (Math.hypot(x, y) < RELEASED) centred.add(slot);
        if (!centred.has(slot)) continue;
      }
      const names = mapping === "standard" ? STANDARD_MAPPING.map((number, index) => [number, BUTTONS[index]]) : Object.entries(FALLBACK_MAPPING);
      for (const [number, name] of names) if (buttons[number]?.pressed) now.add(name);
      for (const [name, push] of [["left", -x], ["right", x], ["up", -y], ["down", y]]) {
        if (push > (pressed.has(name) ? RELEASED : PUSHED)) now.add(name);
      }
    }
    pressed = now;
    update();
  }

  let wasHidden;
  function everyFrame() {
    readGamepads();
    const layout = [sawMenu && "in-menu", offers >> OFFERS.length && "jump-only"].filter(Boolean).join(" ");
    if (panel.className !== layout || panel.hidden !== wasHidden) {
      [panel.className, wasHidden] = [layout, panel.hidden];
      // The buttons have a part of the screen to themselves, so the canvas changes size with them.
      dispatchEvent(new Event("resize"));
    }
    for (const [index, button] of OFFERS.entries()) button.hidden = !(offers >> index & 1);
    [sawMenu, offers] = [false, 0];
    requestAnimationFrame(everyFrame);
  }
  requestAnimationFrame(everyFrame);

  for (const type of ["gamepaddisconnected", "surefoot-sound-lost"]) addEventListener(type, () => changes.push(INTERRUPTED));
  // A browser types no character for a key with Ctrl, but shortcuts go by letter. The control code is sent as on
  // Windows.
  addEventListener("keydown", ({ key, ctrlKey, metaKey, altKey }) => {
    if ((ctrlKey || metaKey) && !altKey && /^[a-z]$/i.test(key)) wasm_exports?.key_press(key.charCodeAt(0) & 31);
  });

  // A hidden or closing tab gets no frames, so the game is given one in which to pause and save.
  function interrupt() {
    if (document.body.dataset.state !== "playing") return;
    changes.push(INTERRUPTED);
    wasm_exports.frame();
  }
  document.addEventListener("visibilitychange", () => document.hidden && interrupt());
  addEventListener("pagehide", interrupt);

  return {
    surefoot_pad_change: () => changes.shift() ?? NO_CHANGE,
    surefoot_offer_buttons(bits) { offers |= bits; },
    surefoot_menu_is_open() { sawMenu = true; },
  };
})();
