export default {
  title: "Plans",
};
