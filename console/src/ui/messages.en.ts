export default {
  cancel: "Cancel",
  close: "Close",
  dismiss: "Dismiss",
  loading: "Loading…",
  tryAgain: "Try again",
  copy: "Copy {what}",
  copied: "Copied",
  justNow: "just now",
  showMore: "Show more",
  noMatches: "No matches",
  nothingMatches: "Nothing matches “{search}”.",
};
