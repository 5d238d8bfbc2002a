// Written by a model. No native speaker has reviewed it.

import type english from "./messages.en";

export default {
  cancel: "Cancelar",
  close: "Cerrar",
  dismiss: "Descartar el aviso",
  loading: "Cargando…",
  tryAgain: "Reintentar",
  copy: "Copiar {what}",
  copied: "Copiado",
  justNow: "ahora mismo",
  showMore: "Mostrar más",
  noMatches: "Sin resultados",
  nothingMatches: "Nada coincide con «{search}».",
} satisfies typeof english;
