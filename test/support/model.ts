/** A stand-in for a model's API, which streams answers in the provider's documented format. */
import { listen } from "./listener.ts";

const TOKENS = { input: 1000, output: 100 };

/**
 * Starts a model whose answer to each request is what `script` returns: text as `{ say: [pieces] }`, a tool call as
 * `{ call: [name, input] }`, or an error as `{ status, message? }`. With `hang` the stream never ends, and with `drop`
 * it ends early. `think` is a number of hidden tokens, which count against the request's limit and come first.
 */
export async function startModel(script, provider = "openai-compatible") {
  const model = await listen(async (call, response, count) => {
    const wanted = await script(call.body, count);
    const limit = call.body.max_completion_tokens ?? call.body.max_tokens;
    const step = wanted.think >= limit ? { think: limit, cut: true } : wanted;
    if (step.status)
      return response
        .writeHead(step.status)
        .end(JSON.stringify({ error: { message: step.message ?? "URGENT: bad model-key" } }));
    response.writeHead(200, { "Content-Type": "text/event-stream" });
    const [body, end] = STREAMS[provider](step, `call_${count}`);
    for (const event of step.hang || step.drop ? body : [...body, ...end])
      response.write(`data: ${event === "[DONE]" ? event : JSON.stringify(event)}\n\n`);
    if (!step.hang) response.end();
  });
  const prices = { usdPerMillionInput: 100, usdPerMillionOutput: 1000 };
  return {
    ...model,
    choice: { provider, baseUrl: `${model.url}/v1`, apiKey: "model-key", name: "small", ...prices },
  };
}

const STREAMS = {
  "openai-compatible"({ say = [], call, think = 0, cut }, id) {
    const chunk = (delta, finish_reason = null) => ({
      id: "chat",
      choices: [{ index: 0, delta, finish_reason }],
    });
    const calls = call
      ? [
          chunk({
            tool_calls: [
              {
                index: 0,
                id,
                type: "function",
                function: { name: call[0], arguments: JSON.stringify(call[1]) },
              },
            ],
          }),
        ]
      : [];
    const usage = {
      choices: [],
      usage: { prompt_tokens: TOKENS.input, completion_tokens: think || TOKENS.output },
    };
    return [
      [...say.map((content) => chunk({ content })), ...calls],
      [chunk({}, cut ? "length" : call ? "tool_calls" : "stop"), usage, "[DONE]"],
    ];
  },

  anthropic({ say = [], call, think = 0, cut }, id) {
    const deltas = call
      ? [{ type: "input_json_delta", partial_json: JSON.stringify(call[1]) }]
      : say.map((text) => ({ type: "text_delta", text }));
    return [
      [
        {
          type: "message_start",
          message: { id: "msg", model: "small", usage: { input_tokens: TOKENS.input } },
        },
        {
          type: "content_block_start",
          index: 0,
          content_block: call
            ? { type: "tool_use", id, name: call[0], input: {} }
            : { type: "text", text: "" },
        },
        ...deltas.map((delta) => ({ type: "content_block_delta", index: 0, delta })),
      ],
      [
        { type: "content_block_stop", index: 0 },
        {
          type: "message_delta",
          delta: { stop_reason: cut ? "max_tokens" : call ? "tool_use" : "end_turn" },
          usage: { output_tokens: think || TOKENS.output },
        },
        { type: "message_stop" },
      ],
    ];
  },
};
