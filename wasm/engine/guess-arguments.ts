// A first set of arguments for a kernel, from its signature and the way that its source uses each name.
import type { GivenArray, Kernel, KernelParameter, Signatures } from './types.ts';

/** An entry of kernel.json's `arguments`. */
export interface Argument {
  name: string;
  role?: string;
  type?: string;
  shape?: (number | string)[] | string;
  fill?: unknown;
  file?: string;
  expected?: string;
  value?: number | string;
  struct?: string;
  fields?: Record<string, number | string | undefined>;
}

export const ELEMENT_TYPES: string[] =
  'half bfloat16 float double bool int8 uint8 int16 uint16 int32 uint32 int64 uint64'.split(' ');

const DEFAULT_LENGTH = 16384;
const OUTPUT_NAME = /^(z|c|res|dst|dest)(_?(gm|ptr|dev(ice)?|addr|global))?$|^out|^result|^dst|out(put)?$/i;
const COMMENT_OR_STRING = /\/\/.*|\/\*[\s\S]*?\*\/|"(?:\\.|[^"\\\n])*"/g;
const INTEGER_BITS: Record<string, number> = { char: 8, short: 16, int: 32, long: 64, 'long long': 64 };

function elementTypeOf(spelling: string): string | undefined {
  const name = spelling.replace(/^\w+::|_t$/g, '');
  const bits = INTEGER_BITS[name.replace(/^(un)?signed /, '')];
  return typeof bits === 'number'
    ? `${name.startsWith('unsigned') ? 'u' : ''}int${bits}`
    : ELEMENT_TYPES.find((type) => type === name);
}

export const isBytes = ({ type, isPointer }: KernelParameter): boolean =>
  isPointer && /^(uint8_t|unsigned char|void)$/.test(type);

export function randomFill(type: string): { min: number; max: number } {
  return type === 'bool' ? { min: 0, max: 1 } : /int/.test(type) ? { min: 0, max: 100 } : { min: -1, max: 1 };
}

/** The type that the source casts the name to, or else the first that it casts anything to. */
function castType(code: string, name: string): string | undefined {
  const casts = [...code.matchAll(/__gm__\s+([\w:]+)\s*\*\s*[)>][\s(]*(\w+)/g)];
  const own = casts.find((cast) => cast[2] === name)?.[1];
  return own ?? casts.map((cast) => cast[1]).find((type) => type && type !== 'uint8_t' && elementTypeOf(type));
}

function constantIn(code: string, name: RegExp): number | undefined {
  const product = new RegExp(`\\b(?:${name.source})\\s*=?\\s*(\\d+(?:\\s*\\*\\s*\\d+)*)\\s*(?:;|$)`, 'im').exec(
    code,
  )?.[1];
  return product?.split('*').reduce((total, factor) => total * Number(factor), 1);
}

export class Guesser {
  readonly #code: string;
  readonly #structs: Map<string, string[]>;
  readonly #length: number;
  readonly blocks: number;

  constructor(sources: string[], structs: Signatures['structs'], length?: number) {
    this.#structs = new Map(Object.entries(structs).filter(([, fields]) => fields.length > 0));
    this.#code = sources.map((text) => text.replace(COMMENT_OR_STRING, ' ')).join('\n');
    // A 0 or a 1 is where host code starts to count.
    const stated = constantIn(this.#code, /TOTAL_?(?:LENGTH|LEN|SIZE)/) ?? 0;
    this.#length = length ?? (stated > 1 ? stated : DEFAULT_LENGTH);
    const isShared = /GetBlockIdx|block_idx|blockIdx/.test(this.#code);
    this.blocks = constantIn(this.#code, /(?:USE_)?CORE_?NUM|BLOCK_?(?:DIM|NUM)|NUM_?BLOCKS/) ?? (isShared ? 8 : 1);
  }

  entry({ name, templateParameters }: Kernel): string {
    const values = templateParameters.map((kind) => (kind === 'typename' ? 'half' : kind === 'bool' ? 'false' : '1'));
    return values.length > 0 ? `${name}<${values.join(', ')}>` : name;
  }

  argumentsOf({ parameters }: Kernel): Argument[] {
    const guesses = parameters.map((parameter) => this.#argument(parameter));
    const last = guesses.findLast(({ role }) => role === 'input');
    if (last && !guesses.some(({ role }) => role === 'output')) {
      const isAlone = guesses.filter(({ role }) => role === 'input').length === 1;
      Object.assign(last, isAlone ? { role: 'inout' } : { role: 'output', fill: undefined });
    }
    return guesses;
  }

  #number(name: string): number {
    if (/(tile|block|core)s?_?(num|dim|count)/i.test(name)) return /tile/i.test(name) ? 8 : this.blocks;
    if (/tile/i.test(name)) return 128;
    return /len|size|count|total|num|^n$/i.test(name) ? this.#length / (/block|core/i.test(name) ? this.blocks : 1) : 1;
  }

  /** The one with the most fields, since another may be a part of it. */
  #structWhere(isIt: (name: string) => boolean): string | undefined {
    return [...this.#structs].filter(([name]) => isIt(name)).sort(([, a], [, b]) => b.length - a.length)[0]?.[0];
  }

  #argument(parameter: KernelParameter): Argument {
    const { name, type, isPointer } = parameter;
    const cast = castType(this.#code, name) ?? '';
    const castStruct = this.#structWhere((each) => `::${each}`.endsWith(`::${cast}`));
    const tilingStruct = /tiling/i.test(name) ? this.#structWhere((each) => /tiling[^:]*$/i.test(each)) : undefined;
    const pointee = isBytes(parameter) ? (castStruct ?? tilingStruct ?? cast) : type;
    const fields = this.#structs.get(pointee);
    if (fields)
      return { name, struct: pointee, fields: Object.fromEntries(fields.map((field) => [field, this.#number(field)])) };
    if (!isPointer) return { name, value: this.#number(name) };
    if (/workspace|tiling/i.test(name)) return { name, role: 'workspace', type: 'uint8', shape: [1024] };
    const tensor = { type: elementTypeOf(pointee) ?? 'half', shape: [this.#length] };
    return OUTPUT_NAME.test(name)
      ? { name, role: 'output', ...tensor }
      : { name, role: 'input', ...tensor, fill: randomFill(tensor.type) };
  }
}

/** What runs have shown about a kernel's tensors, by their names. */
export interface Revision {
  inouts: string[];
  /** Those that hold pointers. */
  tables: string[];
}

const TABLE = { type: 'uint64', shape: [512], fill: { pointsTo: 8192, offset: 2048 } };

function revised(argument: Argument, { inouts, tables }: Revision): Argument {
  const { name, type = '' } = argument;
  const changed = inouts.includes(name) ? { ...argument, role: 'inout', fill: randomFill(type) } : argument;
  return tables.includes(name) ? { ...changed, ...TABLE, role: changed.role === 'input' ? 'input' : 'inout' } : changed;
}

/** The part of kernel.json that launches a kernel, with a parameter for each guess. `set` has their values. */
export function guessKernel(
  sources: string[],
  kernel: Kernel,
  structs: Signatures['structs'],
  revision: Revision,
  arrays: Record<string, GivenArray> = {},
): { launch: Record<string, unknown>; set: Record<string, string> } {
  const [given] = Object.values(arrays);
  const guesser = new Guesser(
    sources,
    structs,
    given?.shape.reduce((product, extent) => product * extent, 1),
  );
  const parameters: Record<string, number | string> = { blocks: guesser.blocks };
  const parameter = (wanted: string, value: number | string): string => {
    const name = wanted.replace(/\W/g, '_');
    if (Object.hasOwn(parameters, name)) return parameter(`${name}_`, value);
    parameters[name] = value;
    return name;
  };
  const all = guesser.argumentsOf(kernel).map((first, index): Argument => {
    const each = revised(first, revision);
    const { name, fields, value, type = '', shape, role } = each;
    if (fields)
      return {
        ...each,
        fields: Object.fromEntries(
          Object.entries(fields).map(([field, number]) => [field, parameter(field, number ?? 1)]),
        ),
      };
    // A parameter takes values of the kind of its default.
    if (value !== undefined)
      return {
        name,
        value: parameter(name, /float|half|double/.test(kernel.parameters[index]?.type ?? '') ? 0.5 : value),
      };
    return {
      ...each,
      shape: parameter(`${name}_shape`, String(role === 'workspace' ? shape : (given?.shape ?? shape))),
      ...(role !== 'workspace' && { type: parameter(`${name}_type`, type) }),
    };
  });
  return {
    launch: { kernel: guesser.entry(kernel), blocks: 'blocks', parameters, arguments: all },
    set: Object.fromEntries(Object.entries(parameters).map(([name, value]) => [name, String(value)])),
  };
}
