const base = new URL(process.env.SITE_URL).pathname;

export default {
  title: "Course",
  base,
  head: [["script", { type: "module", src: `${base}glasskey/embed.js`, "data-selector": "div.language-redis" }]],
  vue: { template: { compilerOptions: { isCustomElement: (tag) => tag === "glasskey-console" } } },
  markdown: { lineNumbers: true },
  transformHead: () => [["link", { rel: "icon", href: "data:," }]],
  // Without this, a production build does not say what failed to hydrate.
  vite: { define: { __VUE_PROD_HYDRATION_MISMATCH_DETAILS__: true } },
  themeConfig: {
    search: { provider: "local" },
    sidebar: [
      { text: "Counters", link: "/" },
      { text: "Rankings", link: "/rankings" },
      { text: "Glossary", link: "/glossary" },
    ],
  },
};
