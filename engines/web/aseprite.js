// Reads an Aseprite file with two readers that others wrote, and prints what each finds: node aseprite.js FILE
import fs from 'node:fs';
import AseParser from 'ase-parser';
import kaitai from 'aseprite';

const CHUNK = kaitai.Frame.Chunk.ChunkTypeEnum;

/** A frame's RGBA bytes, from cels that do not overlap where they are drawn. */
function compose({ width, height }, cels) {
  const bytes = new Array(width * height * 4).fill(0);
  for (const { x, y, across, pixels } of cels) {
    for (let at = 0; at < pixels.length / 4; at++) {
      const place = ((y + Math.floor(at / across)) * width + x + (at % across)) * 4;
      if (pixels[at * 4 + 3] > 0) bytes.splice(place, 4, ...pixels.subarray(at * 4, at * 4 + 4));
    }
  }
  return bytes;
}

/** This one knows how often a tag repeats, but passes over user data. */
function withAseParser(bytes) {
  const file = new AseParser(bytes, 'file');
  file.parse();
  const cel = ({ xpos, ypos, w, rawCelData }) => ({ x: xpos, y: ypos, across: w, pixels: rawCelData });
  const key = ({ frameNumber, x, y, width, pivot }) => [frameNumber, width ? [x + pivot.x, y + pivot.y] : null];
  return {
    size: [file.width, file.height],
    durations: file.frames.map((frame) => frame.frameDuration),
    frames: file.frames.map((frame) => compose(file, frame.cels.map(cel))),
    tags: file.tags.map((tag) => [tag.name, tag.from, tag.to]),
    repeats: file.tags.map((tag) => tag.repeat),
    slices: file.slices.map((slice) => [slice.name, slice.keys.map(key)]),
  };
}

function withKaitai(bytes) {
  const { header, frames } = kaitai.parse(bytes);
  const all = (frame, type) => frame.chunks.filter((chunk) => chunk.type === type).map((chunk) => chunk.data);
  const cel = ({ x, y, width, pixels }) => ({ x, y, across: width, pixels });
  const key = ({ frameNo, x, y, width, pivotX, pivotY }) => [frameNo, width ? [x + pivotX, y + pivotY] : null];
  const followsCel = ({ chunks }) => chunks.filter((chunk, at) => chunk.type === CHUNK.USERDATA && chunks[at - 1].type === CHUNK.CEL);
  return {
    size: [header.width, header.height],
    durations: frames.map((frame) => frame.header.duration),
    frames: frames.map((frame) => compose(header, all(frame, CHUNK.CEL).map(cel))),
    tags: all(frames[0], CHUNK.TAGS)[0].tags.map((tag) => [tag.name, tag.from, tag.to]),
    events: frames.map((frame) => followsCel(frame).map((chunk) => chunk.data.text)),
    slices: all(frames[0], CHUNK.SLICE).map((slice) => [slice.name, slice.keys.map(key)]),
  };
}

const bytes = fs.readFileSync(process.argv[2]);
console.log(JSON.stringify([withAseParser(bytes), withKaitai(bytes)]));
