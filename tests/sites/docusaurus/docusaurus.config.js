const { origin: url, pathname: baseUrl } = new URL(process.env.SITE_URL);

export default {
  title: "Course",
  url,
  trailingSlash: true,
  headTags: [{ tagName: "link", attributes: { rel: "icon", href: "data:," } }],
  baseUrl,
  scripts: [{ type: "module", src: `${baseUrl}glasskey/embed.js`, "data-selector": "div.language-redis" }],
  presets: [["classic", { docs: { routeBasePath: "/" }, blog: false }]],
  themeConfig: { navbar: { title: "Course" } },
};
