export default {
  title: "Usage",
};
