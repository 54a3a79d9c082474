// Reading and printing elements.
import type { Bytes } from './types.ts';

type Elements = ArrayLike<number | bigint>;

interface ElementType {
  array: { new (buffer: ArrayBuffer, offset: number, length: number): Elements; BYTES_PER_ELEMENT: number };
  /** Its code in a .npy file, if NumPy has it. */
  descr: string;
  /** For a float of 8 or 16 bits, the value of each bit pattern. */
  decode?: (bits: number) => number;
  /** The fewest that tell any two values apart. */
  digits?: number;
}

function decodeHalf(bits: number): number {
  const [exponent, mantissa] = [(bits >> 10) & 31, bits & 1023];
  const special = mantissa === 0 ? Number.POSITIVE_INFINITY : Number.NaN;
  const magnitude =
    exponent === 31 ? special : exponent === 0 ? mantissa * 2 ** -24 : (1024 + mantissa) * 2 ** (exponent - 25);
  return bits >> 15 ? -magnitude : magnitude;
}

const decodeBfloat16 = (bits: number): number => new Float32Array(Uint32Array.of(bits << 16).buffer)[0] as number;

function decodeE4m3(bits: number): number {
  // With its exponent's bits in a half's places, it is 2^8 too small.
  return (bits & 0x7f) === 0x7f ? Number.NaN : 256 * decodeHalf(((bits & 0x80) << 8) | ((bits & 0x7f) << 7));
}

/** A prefix gives the exponent's width. The exponent is a sign, then a magnitude with a hidden leading 1. */
function decodeHifloat8(bits: number): number {
  if (bits >= 0x80) return bits === 0x80 ? Number.NaN : -decodeHifloat8(bits - 0x80);
  if (bits === 0x6f) return Number.POSITIVE_INFINITY;
  if (bits < 8) return bits && 2 ** (bits - 23);
  const width = bits >= 32 ? (bits >> 5) + 1 : bits >> 4;
  const steps = width > 2 ? 32 >> width : 8;
  const [field, top] = [Math.floor(bits / steps) % (1 << width), (1 << width) >> 1];
  return 2 ** (field & top ? -field : field + top) * (1 + (bits % steps) / steps);
}

const smallFloat = (decode: (bits: number) => number): ElementType => ({
  array: Uint8Array,
  descr: '',
  decode,
  digits: 4,
});

const BYTE: ElementType = { array: Uint8Array, descr: '|u1' };

const TYPES: Record<string, ElementType> = {
  half: { array: Uint16Array, descr: '<f2', decode: decodeHalf, digits: 5 },
  bfloat16_t: { array: Uint16Array, descr: '', decode: decodeBfloat16, digits: 4 },
  float: { array: Float32Array, descr: '<f4', digits: 9 },
  double: { array: Float64Array, descr: '<f8', digits: 17 },
  int8_t: { array: Int8Array, descr: '|i1' },
  uint8_t: BYTE,
  int16_t: { array: Int16Array, descr: '<i2' },
  uint16_t: { array: Uint16Array, descr: '<u2' },
  int32_t: { array: Int32Array, descr: '<i4' },
  uint32_t: { array: Uint32Array, descr: '<u4' },
  int64_t: { array: BigInt64Array, descr: '<i8' },
  uint64_t: { array: BigUint64Array, descr: '<u8' },
  bool: { array: Uint8Array, descr: '|b1' },
  // A tensor's four-bit elements come with a byte each.
  int4b_t: smallFloat((bits) => (bits & 7) - (bits & 8)),
  fp4x2_e2m1_t: smallFloat((bits) => (bits & 8 ? -1 : 1) * ([0, 0.5, 1, 1.5, 2, 3, 4, 6][bits & 7] ?? 0)),
  fp4x2_e1m2_t: smallFloat((bits) => ((bits & 8 ? -1 : 1) * (bits & 7)) / 4),
  fp8_e4m3fn_t: smallFloat(decodeE4m3),
  fp8_e5m2_t: smallFloat((bits) => decodeHalf(bits << 8)),
  fp8_e8m0_t: smallFloat((bits) => (bits === 0xff ? Number.NaN : 2 ** (bits - 127))),
  hifloat8_t: smallFloat(decodeHifloat8),
};

/** The types that raw memory can be read as. */
export const TYPE_NAMES: string[] = Object.keys(TYPES).filter((name) => !/^(int4|fp4)/.test(name));

export const widthOf = (typeName: string): number => (TYPES[typeName] ?? BYTE).array.BYTES_PER_ELEMENT;

const tables = new Map<ElementType, Float32Array>();

/** The elements of some bytes. A type that it does not know is read as bytes. */
export class Values {
  readonly type: ElementType;
  readonly width: number;
  readonly length: number;
  readonly bytes: Bytes;
  readonly #elements: Elements;
  readonly #table: Float32Array | undefined;

  constructor(typeName: string, bytes: Bytes) {
    this.type = TYPES[typeName] ?? BYTE;
    const { array, decode } = this.type;
    this.width = array.BYTES_PER_ELEMENT;
    this.length = Math.floor(bytes.length / this.width);
    this.bytes = bytes.byteOffset % this.width === 0 ? bytes : new Uint8Array(bytes);
    this.#elements = new array(this.bytes.buffer, this.bytes.byteOffset, this.length);
    if (decode && !tables.has(this.type))
      tables.set(
        this.type,
        new Float32Array(256 ** this.width).map((_, bits) => decode(bits)),
      );
    this.#table = tables.get(this.type);
  }

  /** The most characters that `text` usually gives. */
  textLength(isHex: boolean): number {
    return isHex ? 2 * this.width + 2 : this.type.digits ? this.type.digits + 5 : Math.ceil(2.41 * this.width) + 1;
  }

  at(index: number): number {
    const element = this.#elements[index] as number;
    return this.#table ? (this.#table[element] as number) : Number(element);
  }

  /** As float32, which holds exactly the types that NumPy lacks. */
  widened(): Bytes {
    return new Uint8Array(new Float32Array(this.length).map((_, index) => this.at(index)).buffer);
  }

  /** Copies elements into `numbers`, which is quicker than asking for each. */
  read(start: number, numbers: Float64Array): void {
    const [elements, table] = [this.#elements, this.#table];
    if (table) for (let i = 0; i < numbers.length; i++) numbers[i] = table[elements[start + i] as number] as number;
    else for (let i = 0; i < numbers.length; i++) numbers[i] = Number(elements[start + i]);
  }

  text(index: number, isHex = false): string {
    if (isHex) {
      const bytes = [...this.bytes.subarray(index * this.width, (index + 1) * this.width)].reverse();
      return `0x${bytes.map((byte) => byte.toString(16).padStart(2, '0')).join('')}`;
    }
    const { digits } = this.type;
    if (!digits) return String(this.#elements[index]);
    const value = this.at(index);
    if (Object.is(value, -0)) return '-0';
    if (this.width === 8) return String(value);
    const rounded = (precision: number): number => Number(value.toPrecision(precision));
    const enough = this.width === 4 ? [6, 7, 8].find((precision) => Math.fround(rounded(precision)) === value) : digits;
    const shown = rounded(enough ?? digits);
    // Its leading zeros would push its digits out of the cell.
    return shown !== 0 && Math.abs(shown) < 1e-3 ? shown.toExponential() : String(shown);
  }
}

export const formatNumber = (value: number): string =>
  Number.isInteger(value) && Math.abs(value) < 1e10
    ? String(value)
    : value !== 0 && Math.abs(value) < 1e-3
      ? value.toExponential(2)
      : String(Number(value.toPrecision(5)));

/** The position along each axis of a row-major index. */
export function coordinatesOf(index: number, shape: number[]): number[] {
  let rest = index;
  return shape
    .toReversed()
    .map((extent) => {
      const position = rest % extent;
      rest = Math.floor(rest / extent);
      return position;
    })
    .reverse();
}
