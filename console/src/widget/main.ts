/*
 * Toolroll's chat widget.
 *
 *   <script src="BASE/widget.js" data-plan="PLAN" async></script>
 *
 * Optional: data-title, data-greeting, data-color (any CSS colour) and data-identity (signed by your site).
 * Its own words follow the page's lang, or else the browser's, or else the plan's: English or Spanish.
 * A page with a Content-Security-Policy must allow BASE in script-src and connect-src, and nothing else.
 */
import { startWidget } from "./widget";

const script = document.currentScript as HTMLScriptElement;
if (script.dataset.plan) startWidget(script, script.dataset.plan);
else console.error("Toolroll: the widget's script tag needs data-plan.");
