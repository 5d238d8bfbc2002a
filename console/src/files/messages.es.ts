// Written by a model. No native speaker has reviewed it.

import type english from "./messages.en";

export default {
  upload: "Subir",
  uploading: "Subiendo {name}",
  chooseEarlier: "Elegir un archivo ya subido",
  chooseFile: "Elige un archivo",
  choose: "Elegir",
  chooseNamed: "Elegir {name}",
  removeNamed: "Quitar {name}",
  delete: "Eliminar",
  deleteNamed: "Eliminar {name}",
  deleteQuestion: "¿Eliminar {name}?",
  deleteWarning: "Esto no se puede deshacer.",
  bytes: "{count, plural, one {# byte} other {# bytes}}",
  unfinished: "Subida sin terminar",
  unavailable: "Un archivo no disponible",
  search: "Buscar archivos",
  none: "Todavía no hay archivos",
  noneHint: "Lo que subas aparecerá aquí.",
  exposeTitle: "¿Permitir que otros proyectos lean esto?",
  exposeWarning:
    "Pueden hacer que el agente cite todo lo que leen sus herramientas. Eso no se puede deshacer.",
  keepPrivate: "Mantenerlo privado",
  expose: "Permitir que lo lean",
} satisfies typeof english;
