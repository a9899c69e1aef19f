// The conformance fixtures that ask the client something: by a request of the server's own in the
// older revisions, and by a further round of the same call in 2026-07-28.
import { randomUUID } from 'node:crypto';
import {
  CLIENT_CAPABILITIES_META_KEY,
  INVALID_PARAMS,
  MissingRequiredClientCapabilityError,
  ProtocolError,
} from '@modelcontextprotocol/server';
import { fromUser, say, text } from './fixture-content.mjs';

const string = { type: 'string' };
const roots = { method: 'roots/list', params: {} };
const form = (message, properties, required = Object.keys(properties)) => ({
  method: 'elicitation/create',
  params: { message, requestedSchema: { type: 'object', properties, required } },
});
const sample = (prompt) => ({
  method: 'sampling/createMessage',
  params: { ...fromUser(text(prompt)), maxTokens: 100 },
});
const askName = form('What is your name?', { name: string });
const declared = (request) => request.envelope?.[CLIENT_CAPABILITIES_META_KEY] ?? {};

const elicit = (properties) => async (_, request) => {
  const { action, content } = await request.send(form('Please fill this in', properties, []));
  return say(`Elicitation completed: action=${action}, content=${JSON.stringify(content)}`);
};

const titled = (noun) =>
  ['First', 'Second', 'Third'].map((nth, i) => ({ const: `value${i + 1}`, title: `${nth} ${noun}` }));
const options = { ...string, enum: ['option1', 'option2', 'option3'] };

/** Asks each round's questions in turn. Its states cannot be guessed, so a changed one is refused. */
function inRounds(rounds, finish, { stateful = false } = {}) {
  const states = rounds.map(() => randomUUID());
  return (_, request) => {
    const state = request.requestState();
    let round = state === undefined ? 0 : states.indexOf(state);
    if (round < 0) throw new ProtocolError(INVALID_PARAMS, 'requestState fails its integrity check');
    const answers = request.inputResponses ?? {};
    if (Object.keys(rounds[round]).every((key) => answers[key])) round++;
    if (round === rounds.length) return finish(answers);
    const requestState = stateful ? states[round] : undefined;
    return { resultType: 'input_required', inputRequests: rounds[round], requestState };
  };
}

const greet = inRounds([{ user_name: askName }], ({ user_name }) =>
  say(`Hello, ${user_name.content?.name}!`),
);
const confirm = () =>
  inRounds([{ confirm: form('Please confirm', { ok: { type: 'boolean' } }) }], () => say('state-ok'), {
    stateful: true,
  });

export const tools = {
  test_sampling: async ({ prompt }, request) =>
    say(`LLM response: ${(await request.send(sample(prompt))).content.text}`),
  test_elicitation: async ({ message }, request) => {
    const answer = await request.send(form(message, { username: string, email: string }));
    return say(`User response: ${JSON.stringify(answer)}`);
  },
  test_elicitation_sep1034_defaults: elicit({
    name: { ...string, default: 'John Doe' },
    age: { type: 'integer', default: 30 },
    score: { type: 'number', default: 95.5 },
    status: { ...string, enum: ['active', 'inactive', 'pending'], default: 'active' },
    verified: { type: 'boolean', default: true },
  }),
  test_elicitation_sep1330_enums: elicit({
    untitledSingle: options,
    titledSingle: { ...string, oneOf: titled('Option') },
    legacyEnum: {
      ...string,
      enum: ['opt1', 'opt2', 'opt3'],
      enumNames: ['Option One', 'Option Two', 'Option Three'],
    },
    untitledMulti: { type: 'array', items: options },
    titledMulti: { type: 'array', items: { anyOf: titled('Choice') } },
  }),
  test_missing_capability: (_, request) => {
    if (declared(request).sampling) return say('sampling is declared');
    throw new MissingRequiredClientCapabilityError({ requiredCapabilities: { sampling: {} } });
  },
  test_streaming_elicitation: greet,
  test_input_required_result_elicitation: greet,
  test_input_required_result_sampling: inRounds(
    [{ capital_question: sample('What is the capital of France?') }],
    ({ capital_question }) => say(capital_question.content.text),
  ),
  test_input_required_result_list_roots: inRounds([{ client_roots: roots }], ({ client_roots }) =>
    say(JSON.stringify(client_roots.roots)),
  ),
  test_input_required_result_request_state: confirm(),
  test_input_required_result_tampered_state: confirm(),
  test_input_required_result_multiple_inputs: inRounds(
    [{ user_name: askName, greeting: sample('Generate a greeting'), client_roots: roots }],
    () => say('all three answered'),
    { stateful: true },
  ),
  test_input_required_result_multi_round: inRounds(
    [{ step1: askName }, { step2: form('What is your favorite color?', { color: string }) }],
    () => say('both rounds answered'),
    { stateful: true },
  ),
  test_input_required_result_capabilities: (args, request) => {
    const { sampling, elicitation } = declared(request);
    const questions = { ...(sampling && { greeting: sample('Greet') }), ...(elicitation && { askName }) };
    return inRounds([questions], () => say('answered'))(args, request);
  },
};

export const prompts = {
  test_input_required_result_prompt: inRounds(
    [{ user_context: form('What context should the prompt use?', { context: string }) }],
    ({ user_context }) => fromUser(text(`Context: ${user_context.content?.context}`)),
  ),
};
