// Reading and printing a tensor's elements.
import type { Bytes } from '../wasm/engine/types.ts';

interface ElementType {
  bytes: number;
  read(view: DataView, offset: number): number | bigint;
  /** Enough to tell any two values apart. */
  digits?: number;
}

function readHalf(view: DataView, offset: number): number {
  const bits = view.getUint16(offset, true);
  const [exponent, mantissa] = [(bits >> 10) & 31, bits & 1023];
  const special = mantissa === 0 ? Number.POSITIVE_INFINITY : Number.NaN;
  const magnitude =
    exponent === 31 ? special : exponent === 0 ? mantissa * 2 ** -24 : (1024 + mantissa) * 2 ** (exponent - 25);
  return bits >> 15 ? -magnitude : magnitude;
}

function readBfloat16(view: DataView, offset: number): number {
  return new Float32Array(Uint32Array.of(view.getUint16(offset, true) << 16).buffer)[0] ?? Number.NaN;
}

const BYTE: ElementType = { bytes: 1, read: (view, offset) => view.getUint8(offset) };

const TYPES: Record<string, ElementType> = {
  int8_t: { bytes: 1, read: (view, offset) => view.getInt8(offset) },
  int16_t: { bytes: 2, read: (view, offset) => view.getInt16(offset, true) },
  uint16_t: { bytes: 2, read: (view, offset) => view.getUint16(offset, true) },
  int32_t: { bytes: 4, read: (view, offset) => view.getInt32(offset, true) },
  uint32_t: { bytes: 4, read: (view, offset) => view.getUint32(offset, true) },
  int64_t: { bytes: 8, read: (view, offset) => view.getBigInt64(offset, true) },
  uint64_t: { bytes: 8, read: (view, offset) => view.getBigUint64(offset, true) },
  half: { bytes: 2, read: readHalf, digits: 5 },
  bfloat16_t: { bytes: 2, read: readBfloat16, digits: 4 },
  float: { bytes: 4, read: (view, offset) => view.getFloat32(offset, true), digits: 9 },
  double: { bytes: 8, read: (view, offset) => view.getFloat64(offset, true) },
};

export function formatElement(typeName: string, data: Bytes, index: number): string {
  const type = TYPES[typeName] ?? BYTE;
  const value = type.read(new DataView(data.buffer, data.byteOffset), index * type.bytes);
  if (Object.is(value, -0)) return '-0';
  return String(typeof value === 'number' && type.digits ? Number(value.toPrecision(type.digits)) : value);
}

export const elementCount = (shape: number[]): number => shape.reduce((product, extent) => product * extent, 1);

export const formatCount = (count: number): string => count.toLocaleString('en');

export const counted = (count: number, noun: string): string =>
  `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
