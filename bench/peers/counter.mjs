// A counter in a Durable Object's memory, behind the same route as hostel's.
import {DurableObject} from "cloudflare:workers";

export class Counter extends DurableObject {
  total = 0;
  add(amount) { return this.total += amount; }
}

export default {
  async fetch(request, env) {
    const [, amount] = await request.json();
    const name = request.url.split("/").at(-2);
    return Response.json({reply: await env.COUNTERS.getByName(name).add(amount)});
  },
};
