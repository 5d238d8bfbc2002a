// Written by a model. No native speaker has reviewed it.

import type english from "./messages.en";

export default {
  bad_request: "No se pudo entender la solicitud. Recarga la página e inténtalo de nuevo.",
  unauthorized: "Esta clave de API no es válida. Revísala o pide una nueva a un propietario.",
  over_budget: "El proyecto agotó su presupuesto mensual. Pide al operador que lo aumente.",
  forbidden: "Tu clave no permite hacer esto. Pídeselo a un propietario del proyecto.",
  not_found: "No se encontró. Puede que se haya eliminado.",
  conflict: "Ahora no se puede hacer esto. Recarga para ver qué ha cambiado.",
  gone: "Esto ya no está disponible.",
  stale_revision: "Alguien cambió esto mientras tanto. Inténtalo de nuevo.",
  too_large: "Es demasiado grande. Redúcelo e inténtalo de nuevo.",
  invalid: "Este valor no es válido. Corrígelo e inténtalo de nuevo.",
  rate_limited: "Hubo demasiadas solicitudes. Espera un momento e inténtalo de nuevo.",
  busy: "El servidor está ocupado. Inténtalo de nuevo en un momento.",
  internal_error: "Toolroll falló de forma inesperada. Inténtalo de nuevo.",
  already_exists: "Este nombre ya está en uso. Elige otro.",
  required: "Este campo es obligatorio.",
  not_a_secret_name: "Usa de 1 a 64 letras, dígitos, puntos, guiones o guiones bajos.",
  unreachable: "No se pudo conectar con el servidor. Revisa tu conexión e inténtalo de nuevo.",
  unexpected_answer: "El servidor respondió {status}. Inténtalo de nuevo.",
  console_failed: "La consola falló de forma inesperada. Recarga la página.",
  not_json: "Esto no es JSON válido. Revisa las comillas, las comas y los corchetes.",
  empty_upload: "Este archivo está vacío. Elige uno que tenga contenido.",
  kept_private: "No se cambió nada y sigue siendo privado.",
} satisfies typeof english;
