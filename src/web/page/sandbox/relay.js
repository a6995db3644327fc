// The outer frame of a board module, which passes messages between the page and the inner frame.
// A frame may send itself to any address that its parent's policy allows. The page must allow this frame's address,
// so the module runs one frame deeper, under a policy that allows none.

addEventListener("message", ({ source, data }) => {
  const inner = document.querySelector("iframe")?.contentWindow;
  if (source === parent) {
    document.documentElement.style.colorScheme = data.scheme;
    inner?.postMessage(data, "*");
  } else if (source === inner) parent.postMessage(data, "*");
});
