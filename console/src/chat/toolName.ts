import { t } from "./messages";

export function toolTypeName(type: string) {
  const key = `type_${type}`;
  return t.has(key) ? t(key) : type;
}

export const toolName = (tool: { type: string; name?: string }) => tool.name ?? toolTypeName(tool.type);
