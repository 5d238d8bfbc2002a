export default {
  title: "Agent",
};
