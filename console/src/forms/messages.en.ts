export default {
  save: "Save",
  moreSettings: "More settings",
  noneYet: "There are none yet.",
  draftRestored: "Your unsaved draft was restored.",
  discardDraft: "Discard the draft",
  leaveQuestion: "What you typed here cannot be kept as a draft. Discard it?",
  clashTitle: "Someone else changed this too",
  clashIntro: "Choose which version to keep. Your other changes are saved with it.",
  mine: "Keep mine",
  theirs: "Keep theirs",
  saveChoice: "Save my choice",
};
