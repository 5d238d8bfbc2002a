export default {
  title: "Marketplace",
};
