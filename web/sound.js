// Plays the game's clips through Web Audio, and tells it what is being heard.
"use strict";

const soundImports = (() => {
  const WAITING = 0, PLAYING = 1, ABSENT = 2;

  // Seconds ahead that a song is scheduled. Lowering it risks a late, inexact start, and raising it delays each start.
  const SCHEDULE_AHEAD = 0.06;

  // Seconds ahead that a start must be to be exact. Raising it cuts more from the start of a song.
  const MIN_NOTICE = 0.02;

  // Milliseconds after the first press at which a silent device is given up. Raising it delays songs when there is no
  // device.
  const START_TIMEOUT = 3000;

  // Seconds of sound after which a timestamp that has not moved is ignored. Lowering it discards good timestamps.
  const STALE_TIMESTAMP = 0.1;

  // Milliseconds in the future beyond which a timestamp is false. Lowering it discards those of slow wireless speakers.
  const MAX_TIMESTAMP_LEAD = 500;

  // Firefox on Linux deadlocks if it is asked for the output's timestamp or latency while it is mixing a block of sound.
  const CAN_ASK_LATENCY = !/X11.*Firefox/.test(navigator.userAgent);
  let stamp = {};
  const clips = new Map(), voices = new Map();
  let context = null, buses = null, volumes = [1, 1], firstPress = null, lastId = 0;

  // Browsers let sound start only in answer to a press.
  function unlock(event) {
    const isAllowed = navigator.userActivation?.hasBeenActive ?? true;
    // Some keys do not count, such as the arrows in Firefox. The game waits for one that does, and not for a timeout.
    if (!isAllowed && event?.type === "keydown") return;
    firstPress ??= performance.now();
    if (!context && window.AudioContext && isAllowed) {
      context = new AudioContext({ latencyHint: "interactive" });
      context.onstatechange = followState;
      buses = volumes.map((gain) => new GainNode(context, { gain }));
      buses.forEach((bus) => bus.connect(context.destination));
    }
    if (context && context.state !== "running" && !document.hidden) context.resume().catch(() => {});
  }
  // A call or another app can take the sound away. The game pauses, and the next press asks for it again.
  function followState() {
    if (context.state === "running" || document.hidden) return;
    firstPress = null;
    dispatchEvent(new Event("surefoot-sound-lost"));
  }

  // The time on the audio clock that is being heard. Safari's timestamp can stall, and then the last known lag is used.
  function heard() {
    if (!CAN_ASK_LATENCY) return context.currentTime || NaN;
    const { contextTime, performanceTime } = context.getOutputTimestamp?.() ?? {}, now = context.currentTime;
    // WebKit's `performanceTime` can run at twice the real rate. Such a browser's timestamps are never used again.
    if (performanceTime - performance.now() > MAX_TIMESTAMP_LEAD) stamp = { isFalse: true };
    if (contextTime !== stamp.contextTime) stamp = { ...stamp, contextTime, seenAt: now };
    if (!performanceTime || stamp.isFalse || now - stamp.seenAt > STALE_TIMESTAMP) {
      return now > STALE_TIMESTAMP ? now - (stamp.lag ?? context.outputLatency ?? 0) : NaN;
    }
    const time = contextTime + (performance.now() - performanceTime) / 1000;
    if (stamp.seenAt === now) stamp.lag = now - time;
    return time;
  }

  for (const press of ["keydown", "mousedown", "touchend", "surefoot-pad"]) addEventListener(press, unlock, true);

  document.addEventListener("visibilitychange", () => {
    if (!context) return;
    if (document.hidden) return void context.suspend().catch(() => {});
    firstPress = null;
    unlock();
  });

  return {
    surefoot_sound_state() {
      if (context?.state === "running") return PLAYING;
      return firstPress === null || document.hidden || performance.now() - firstPress < START_TIMEOUT ? WAITING : ABSENT;
    },

    surefoot_set_volumes(...wanted) {
      volumes = wanted;
      buses?.forEach((bus, index) => bus.gain.setTargetAtTime(wanted[index], context.currentTime, 0.01));
    },

    surefoot_audio_soon: () => (context?.currentTime ?? 0) + SCHEDULE_AHEAD,

    surefoot_audio_heard: () => (context?.state === "running" ? heard() : NaN),
    surefoot_add_clip(pointer, length, sampleRate) {
      if (length > 0 && window.AudioBuffer) {
        const frames = new Float32Array(wasm_memory.buffer, pointer >>> 0, 2 * length);
        const buffer = new AudioBuffer({ length, sampleRate, numberOfChannels: 2 });
        for (const side of [0, 1]) {
          const channel = buffer.getChannelData(side);
          for (let frame = 0; frame < length; frame++) channel[frame] = frames[2 * frame + side];
        }
        clips.set(lastId + 1, buffer);
      }
      return ++lastId;
    },

    surefoot_drop_clip: (clip) => clips.delete(clip),

    surefoot_play(clip, isMusic, gain, playbackRate, when, loops) {
      const id = ++lastId;
      if (context && clips.has(clip)) {
        const source = new AudioBufferSourceNode(context, { buffer: clips.get(clip), playbackRate, loop: !!loops });
        const fader = new GainNode(context, { gain });
        source.connect(fader).connect(buses[isMusic ? 0 : 1]);
        source.onended = () => { voices.delete(id); fader.disconnect(); };
        const late = when && Math.max(0, context.currentTime + MIN_NOTICE - when);
        source.start(when + late, late);
        voices.set(id, { source, fader });
      }
      return id;
    },

    surefoot_stop(id, fade) {
      const voice = voices.get(id);
      voice?.fader.gain.setTargetAtTime(0, context.currentTime, fade / 4);
      voice?.source.stop(context.currentTime + fade);
    },
  };
})();
