// The browser's side of --serve. It draws the frames that arrive and sends the user's input; the interface itself is
// drawn by the server. client.cpp reads what this sends, and stream.h describes what it receives.

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const notice = /** @type {HTMLElement} */ (document.querySelector("p"));
const drawing = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", {alpha: false}));

const MAX_SCREEN_SIDE = 8192;
const MAX_UPLOAD_BYTES = 2 ** 30;
const UPLOAD_PIECE_BYTES = 2 ** 16;
const MAX_PASTED_LETTERS = 2 ** 16;
const REFUSED = 1008;  // the code with which the server closes a socket whose message it did not like
const CONTROL = 2;

/** @type {WebSocket | undefined} */
let socket;

/** @param {Record<string, string | number | boolean> | ArrayBuffer} message */
function send(message) {
  if (!socket || socket.readyState !== WebSocket.OPEN) return;
  socket.send(message instanceof ArrayBuffer ? message : JSON.stringify(message));
}

/** @param {number} milliseconds @returns {Promise<void>} */
function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** @param {string} text Empty to show nothing. */
function tell(text) {
  notice.textContent = text;
  notice.hidden = text === "";
}

/** @param {string} text */
async function tellBriefly(text) {
  tell(text);
  await pause(6000);
  if (notice.textContent === text) tell("");
}

// What arrives

/** @typedef {{row: number, start: number, bytes: number}} Strip */
/** @typedef {{type: string, width: number, height: number, strips: Strip[], text: string, name: string}} Description */

/** Frames are decoded side by side, but each is drawn over the one before. */
let drawn = Promise.resolve();

/** @param {WebSocket} from @param {Description} frame @param {Uint8Array} files */
function draw(from, frame, files) {
  const decoded = Promise.all(frame.strips.map(({start, bytes}) =>
    createImageBitmap(new Blob([files.subarray(start, start + bytes)]), {colorSpaceConversion: "none"})));
  drawn = drawn.then(async () => {
    const pictures = await decoded;
    if (canvas.width !== frame.width || canvas.height !== frame.height) {
      canvas.width = frame.width;
      canvas.height = frame.height;
      fit();
    }
    pictures.forEach((picture, index) => {
      drawing.drawImage(picture, 0, frame.strips[index].row);
      picture.close();
    });
    if (from === socket) send({type: "drawn"});
  }).catch(() => from.close());
}

/** @param {string} name @param {Blob} file */
function download(name, file) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(file);
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

/** @param {WebSocket} from @param {ArrayBuffer} data */
async function receive(from, data) {
  const bytes = new Uint8Array(data);
  const lineEnd = bytes.indexOf(10);
  /** @type {Description} */
  const message = JSON.parse(new TextDecoder().decode(bytes.subarray(0, lineEnd)));
  const payload = bytes.subarray(lineEnd + 1);
  switch (message.type) {
    case "frame": return draw(from, message, payload);
    case "download": return download(message.name, new Blob([payload]));
    case "clipboard": return navigator.clipboard.writeText(message.text);
    case "fullscreen": return document.fullscreenElement ? document.exitFullscreen() : document.body.requestFullscreen();
    case "title": document.title = message.text;
  }
}

function connect() {
  // A hidden page does not connect, so that the server can leave the GPU alone.
  if (socket || document.hidden) return;
  const own = new WebSocket(location.href.replace(/^http/, "ws").replace(/#.*/, ""));
  socket = own;
  own.binaryType = "arraybuffer";
  own.onopen = () => {
    tell("");
    modifiers = 0;
    sendScreen();
  };
  own.onmessage = (event) => receive(own, event.data).catch((error) => tellBriefly(`The browser refused: ${error}`));
  own.onclose = (event) => {
    if (socket !== own) return;
    tell(event.code === REFUSED ? `kernelscope: ${event.reason}` : "kernelscope is not answering. Trying again…");
    setTimeout(() => {
      if (socket === own) socket = undefined;
      connect();
    }, event.code === REFUSED ? 5000 : 500);
  };
}

document.addEventListener("visibilitychange", () => {
  if (document.hidden && socket && uploadsLeft === 0) {
    socket.close();
    socket = undefined;
  }
  connect();
});

// The size

/** One pixel of a frame is one of the screen, unless another page has made the frames too large for this one. */
function fit() {
  const scale = Math.min(1 / devicePixelRatio, (innerWidth + 1) / canvas.width, (innerHeight + 1) / canvas.height);
  canvas.style.width = `${canvas.width * scale}px`;
}

function sendScreen() {
  /** @param {number} length */
  const pixels = (length) => Math.min(Math.max(Math.round(length * devicePixelRatio), 1), MAX_SCREEN_SIDE);
  const scale = Math.min(Math.max(devicePixelRatio, 0.5), 8);
  send({type: "screen", width: pixels(innerWidth), height: pixels(innerHeight), scale});
  fit();
}

/** Moving to a screen of another density is no resize. */
function watchDensity() {
  matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", () => {
    sendScreen();
    watchDensity();
  }, {once: true});
}

addEventListener("resize", sendScreen);

// The keyboard. Keys and modifiers have GLFW's codes, as on the desktop.

/** @type {Record<string, number>} */
const NAMED_KEYS = {
  Escape: 256, Enter: 257, Tab: 258, Backspace: 259, Insert: 260, Delete: 261, ArrowRight: 262, ArrowLeft: 263,
  ArrowDown: 264, ArrowUp: 265, PageUp: 266, PageDown: 267, Home: 268, End: 269, F1: 290,
};
const OTHER_PRINTABLE_KEY = 161;

let modifiers = 0;
/** @type {Map<string, number>} The code that each held key was sent with, by its place on the keyboard. */
const heldKeys = new Map();

/** @param {number} bits */
function setModifiers(bits) {
  if (bits !== modifiers) send({type: "modifiers", bits});
  modifiers = bits;
}

/** A Mac's Command key counts as Ctrl. AltGr types characters, although Windows reports it as Ctrl and Alt.
 * @param {KeyboardEvent | MouseEvent} event */
function noteModifiers(event) {
  const others = (event.ctrlKey || event.metaKey ? CONTROL : 0) | (event.altKey ? 4 : 0);
  setModifiers((event.shiftKey ? 1 : 0) | (event.getModifierState("AltGraph") ? 0 : others));
}

/** @param {string} place @param {number} key */
function press(place, key) {
  heldKeys.set(place, key);
  send({type: "key", key, down: true, modifiers});
}

/** @param {string} place */
function release(place) {
  const key = heldKeys.get(place);
  if (key !== undefined) send({type: "key", key, down: false});
  heldKeys.delete(place);
}

addEventListener("keydown", (event) => {
  noteModifiers(event);
  const isPrintable = [...event.key].length === 1;
  const letter = /^[ -~]$/.test(event.key) ? event.key.toUpperCase() : "";
  // The browser keeps its own shortcuts. It gives the clipboard only to the paste event.
  if (modifiers & CONTROL && isPrintable && !/^[ACEOQSXYZ]$/.test(letter)) return;
  const key = isPrintable ? letter.charCodeAt(0) || OTHER_PRINTABLE_KEY : NAMED_KEYS[event.key];
  if (key === undefined) return;
  event.preventDefault();
  press(event.code, key);
  if (isPrintable && !(modifiers & CONTROL)) send({type: "character", code: event.key.codePointAt(0) || 32});
  if (event.metaKey) release(event.code);  // a Mac reports no release while Command is held
});

addEventListener("keyup", (event) => {
  release(event.code);
  noteModifiers(event);
});

addEventListener("blur", () => {
  for (const place of [...heldKeys.keys()]) release(place);
  setModifiers(0);
});

document.addEventListener("paste", (event) => {
  if (!event.clipboardData) return;
  send({type: "clipboard", text: [...event.clipboardData.getData("text")].slice(0, MAX_PASTED_LETTERS).join("")});
  const held = modifiers;
  setModifiers(CONTROL);
  press("paste", "V".charCodeAt(0));
  release("paste");
  setModifiers(held);
});

// The mouse

/** The browser's `buttons` has a bit for each, in GLFW's order: left, right, middle. */
let buttons = 0;

/** A second button gives no event of its own, so every event is compared with the last.
 * @param {PointerEvent} event */
function sendPointer(event) {
  noteModifiers(event);
  const box = canvas.getBoundingClientRect();
  const scale = canvas.width / box.width;
  send({type: "move", x: (event.clientX - box.left) * scale, y: (event.clientY - box.top) * scale});
  for (const button of [0, 1, 2]) {
    if ((event.buttons ^ buttons) & (1 << button)) send({type: "button", button, down: (event.buttons & (1 << button)) !== 0});
  }
  buttons = event.buttons;
}

canvas.addEventListener("pointerdown", (event) => {
  canvas.setPointerCapture(event.pointerId);  // a drag goes on outside the page
  sendPointer(event);
});
canvas.addEventListener("pointermove", sendPointer);
canvas.addEventListener("pointerup", sendPointer);
canvas.addEventListener("pointercancel", sendPointer);
canvas.addEventListener("pointerleave", () => send({type: "leave"}));
canvas.addEventListener("contextmenu", (event) => event.preventDefault());
canvas.addEventListener("wheel", (event) => {
  event.preventDefault();
  noteModifiers(event);
  const inNotch = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 100 : 3;
  send({type: "scroll", x: -event.deltaX / inNotch, y: -event.deltaY / inNotch});
}, {passive: false});

// Dropped files

let uploadsLeft = 0;
let uploaded = Promise.resolve();

/** @param {File[]} files */
async function upload(files) {
  const own = socket;
  const tooLarge = files.find((file) => file.size > MAX_UPLOAD_BYTES);
  if (tooLarge) throw new Error(`${tooLarge.name} is larger than 1 GiB. Copy it to the server, and open it there.`);
  // A model's materials and textures arrive before it, and are not opened themselves.
  const models = files.filter((file) => /\.(obj|gltf|ply)$/i.test(file.name));
  const ordered = [...files.filter((file) => !models.includes(file)), ...models];
  for (const file of ordered) {
    await file.slice(0, 1).arrayBuffer();  // a folder fails here, before the server expects it
    send({type: "file", name: file.name, bytes: file.size, first: file === ordered[0], open: models.length === 0 || models.includes(file)});
    for (let start = 0; start < file.size; start += UPLOAD_PIECE_BYTES) {
      const piece = await file.slice(start, start + UPLOAD_PIECE_BYTES).arrayBuffer();
      // Input shares the socket, and must not wait behind much of a file.
      while (own && own.readyState === WebSocket.OPEN && own.bufferedAmount > 4 * UPLOAD_PIECE_BYTES) await pause(2);
      if (!own || own.readyState !== WebSocket.OPEN) throw new Error("The connection was lost.");
      send(piece);
      tell(`Sending ${file.name}: ${Math.floor(100 * start / file.size)}%`);
    }
  }
  tell("");
}

addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  const files = event.dataTransfer ? Array.from(event.dataTransfer.files) : [];
  ++uploadsLeft;
  uploaded = uploaded.then(() => upload(files))
    .catch((error) => void tellBriefly(`Nothing was opened. ${error.message}`))
    .finally(() => --uploadsLeft);
});

canvas.focus();
watchDensity();
connect();
