// Calls into a worker, which may send events while it works.
import { messageOf } from '../engine/report.ts';

type Reply<Response, Event> = { response: Response } | { event: Event } | { failure: string };

/** The page's end. It makes one call at a time, and starts the worker when it needs one. */
export class WorkerLink<Request, Response, Event> {
  readonly #start: () => Worker;
  #worker: Worker | undefined;
  #abandon: ((error: Error) => void) | undefined;

  constructor(start: () => Worker) {
    this.#start = start;
  }

  call(request: Request, onEvent: (event: Event) => void): Promise<Response> {
    this.interrupt();
    this.#worker ??= this.#start();
    const worker = this.#worker;
    return new Promise((resolve, reject) => {
      this.#abandon = reject;
      worker.onerror = (event) => this.#end(new Error(event.message || 'a worker could not be loaded'));
      worker.onmessage = ({ data }: MessageEvent<Reply<Response, Event>>) => {
        if ('event' in data) return onEvent(data.event);
        if ('failure' in data) return this.#end(new Error(data.failure));
        this.#abandon = undefined;
        resolve(data.response);
      };
      worker.postMessage(request);
    });
  }

  /** Ends the worker if it is in a call. An idle one stays warm. */
  interrupt(): void {
    if (this.#abandon) this.#end(new Error('stopped'));
  }

  #end(reason: Error): void {
    if (this.#worker) this.#worker.onmessage = null;
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#abandon?.(reason);
    this.#abandon = undefined;
  }
}

/** The worker's end. */
export function answer<Request, Response, Event>(
  handle: (request: Request, emit: (event: Event) => void) => Promise<Response>,
  transferable: (response: Response) => ArrayBuffer[] = () => [],
): void {
  const send = (reply: Reply<Response, Event>, transfer: ArrayBuffer[] = []): void => postMessage(reply, { transfer });
  addEventListener('message', ({ data }: MessageEvent<Request>) => {
    handle(data, (event) => send({ event })).then(
      (response) => send({ response }, transferable(response)),
      (error) => send({ failure: messageOf(error) }),
    );
  });
}
