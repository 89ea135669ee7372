// What the players hear while the table is watched.

const MUTED_KEY = "sprouts-muted";
const [TICK_HZ, ALARM_HZ] = [1100, 330];
const [TICK_S, ALARM_S] = [0.07, 0.5];
const VOLUME = 0.15;

let audio = null;

export const isMuted = () => sessionStorage.getItem(MUTED_KEY) === "true";

export function mute(muted) {
  sessionStorage.setItem(MUTED_KEY, muted);
  globalThis.speechSynthesis?.cancel();
}

/** Browsers allow sound only once it has been started by a tap. */
export function allowSound() {
  audio ??= new AudioContext();
  audio.resume();
  speak("");
}

export const tick = () => isMuted() || tone(TICK_HZ, TICK_S);

export function say(text) {
  if (!isMuted() && !speak(text)) tone(ALARM_HZ, ALARM_S);
}

/** Only in a voice of the device's own. Others would send the words, and the players' names, to their maker. */
function speak(text) {
  const voices = globalThis.speechSynthesis?.getVoices().filter(({ localService }) => localService) ?? [];
  const english = voices.filter(({ lang }) => lang.startsWith("en"));
  const voice = english.find((one) => one.default) ?? english.find(({ lang }) => lang === navigator.language) ?? english[0];
  if (!voice) return false;
  speechSynthesis.cancel();
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(text), { voice, lang: voice.lang }));
  return true;
}

function tone(frequency, seconds) {
  audio ??= new AudioContext();
  const [oscillator, fading] = [new OscillatorNode(audio, { frequency }), new GainNode(audio)];
  fading.gain.setValueAtTime(VOLUME, audio.currentTime).exponentialRampToValueAtTime(VOLUME / 100, audio.currentTime + seconds);
  oscillator.connect(fading).connect(audio.destination);
  oscillator.start();
  oscillator.stop(audio.currentTime + seconds);
}
