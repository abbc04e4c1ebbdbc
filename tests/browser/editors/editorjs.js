import EditorJS from "@editorjs/editorjs";

export async function mount(host) {
  const editor = new EditorJS({ holder: host, logLevel: "ERROR" });
  await editor.isReady;
  const html = async () => (await editor.save()).blocks.map(({ data }) => data.text).join("");
  return { text: async () => (await html()).replaceAll("&nbsp;", " "), html };
}
