// A page that is opened from the disk may load no module, so this is a classic script.

if (location.protocol === "file:") document.getElementById("on-disk")?.removeAttribute("hidden");
