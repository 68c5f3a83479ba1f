// Gamepads, and the buttons on a touch screen, which the game takes for one more gamepad.
"use strict";

const padImports = (() => {
  // In the order of BUTTONS in controls/pad.rs.
  const BUTTONS = ["jump", "back", "restart", "pause", "overlay", "left", "right", "down", "up", "grab", "workbench", "screen"];

  // The standard gamepad's numbers for the first ten.
  const STANDARD = [0, 1, 3, 9, 8, 14, 15, 13, 12, 2];

  // For a pad that the browser does not know, only what most pads agree on. Restart is left out as too costly a slip.
  const GUESSED = { 0: "jump", 1: "back", 2: "grab", 7: "pause", 9: "pause" };
  const NO_CHANGE = -1, INTERRUPTED = -2;

  // A stick counts as pushed past the first, and as let go inside the second.
  const PUSHED = 0.5, RELEASED = 0.35;

  const panel = document.getElementById("touch");
  const changes = [], centred = new Set();
  let touched = new Set(), pressed = new Set(), held = new Set(), sawMenu = false, offered = 0;
  // Shown only where they do something: climb, grab and dash.
  const extras = ["up", "grab", "back"].map((name) => panel.querySelector(`[data-button="${name}"]`));

  function update() {
    const now = new Set([...touched, ...pressed]);
    BUTTONS.forEach((name, index) => {
      if (now.has(name) !== held.has(name)) changes.push(2 * index + now.has(name));
    });
    if ([...pressed].some((name) => !held.has(name))) dispatchEvent(new Event("surefoot-pad"));
    held = now;
  }

  // By where each finger is now, so that a thumb can slide from one button to the next.
  function followFingers(event) {
    event.preventDefault();
    const under = (touch) => document.elementFromPoint(touch.clientX, touch.clientY)?.closest("[data-button]");
    const buttons = [...event.touches].map(under).filter(Boolean);
    panel.querySelectorAll("[data-button]").forEach((button) => button.classList.toggle("down", buttons.includes(button)));
    touched = new Set(buttons.map((button) => button.dataset.button));
    update();
  }
  for (const type of ["touchstart", "touchmove", "touchend", "touchcancel"]) {
    panel.addEventListener(type, followFingers, { passive: false });
  }

  addEventListener("touchstart", () => {
    panel.hidden = false;
    // This has no action, but makes the game name the buttons and not the keys.
    changes.push(2 * BUTTONS.indexOf("screen") + 1, 2 * BUTTONS.indexOf("screen"));
  }, true);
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
      const names = mapping === "standard" ? STANDARD.map((number, index) => [number, BUTTONS[index]]) : Object.entries(GUESSED);
      for (const [number, name] of names) if (buttons[number]?.pressed) now.add(name);
      for (const [name, push] of [["left", -x], ["right", x], ["up", -y], ["down", y]]) {
        if (push > (pressed.has(name) ? RELEASED : PUSHED)) now.add(name);
      }
    }
    pressed = now;
    update();
  }

  function everyFrame() {
    readGamepads();
    panel.classList.toggle("in-menu", sawMenu);
    for (const [index, button] of extras.entries()) button.hidden = !(offered >> index & 1);
    [sawMenu, offered] = [false, 0];
    requestAnimationFrame(everyFrame);
  }
  requestAnimationFrame(everyFrame);

  for (const type of ["gamepaddisconnected", "surefoot-sound-lost"]) addEventListener(type, () => changes.push(INTERRUPTED));
  // A browser types nothing for a key with Ctrl, and shortcuts go by letter, so it is sent as Windows sends it.
  addEventListener("keydown", ({ key, ctrlKey, metaKey, altKey }) => {
    if ((ctrlKey || metaKey) && !altKey && /^[a-z]$/i.test(key)) wasm_exports?.key_press(key.charCodeAt(0) & 31);
  });

  // A hidden tab gets no frames, so the game is given one in which to pause.
  document.addEventListener("visibilitychange", () => {
    if (document.hidden && document.body.dataset.state === "playing") {
      changes.push(INTERRUPTED);
      wasm_exports.frame();
    }
  });

  return {
    surefoot_pad_change: () => changes.shift() ?? NO_CHANGE,
    surefoot_offer_buttons(bits) { offered = bits; },
    surefoot_menu_is_open() { sawMenu = true; },
  };
})();
