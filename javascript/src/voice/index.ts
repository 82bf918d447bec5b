export { type AudioDevices, connectAudio } from "./audio.js";
export { createVoice, type Speaker, type Voice, type VoiceOptions } from "./voice.js";
export type { VoiceStats } from "../generated/types.js";
