// The plain tools, resources and prompts that the conformance scenarios ask for by name.
import { setTimeout as pause } from 'node:timers/promises';

const PNG =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==';
const WAV = 'UklGRiQAAABXQVZFZm10IBAAAAABAAEAQB8AAEAfAAABAAgAZGF0YQAAAAA=';
const image = { type: 'image', mimeType: 'image/png', data: PNG };
const embedded = (uri, mimeType, text) => ({ type: 'resource', resource: { uri, mimeType, text } });

export const text = (words) => ({ type: 'text', text: words });
export const say = (words) => ({ content: [text(words)] });
export const fromUser = (...contents) => ({
  messages: contents.map((content) => ({ role: 'user', content })),
});

async function logThrice(_, request) {
  for (const line of ['Tool execution started', 'Tool processing data', 'Tool execution completed']) {
    await request.log('info', line);
    await pause(50);
  }
  return say('logged');
}

export const tools = {
  test_simple_text: () => say('This is a simple text response for testing.'),
  test_image_content: () => ({ content: [image] }),
  test_audio_content: () => ({ content: [{ type: 'audio', mimeType: 'audio/wav', data: WAV }] }),
  test_embedded_resource: () => ({
    content: [embedded('test://embedded-resource', 'text/plain', 'This is an embedded resource content.')],
  }),
  test_multiple_content_types: () => ({
    content: [
      text('Multiple content types test:'),
      image,
      embedded('test://mixed-content-resource', 'application/json', '{"test":"data","value":123}'),
    ],
  }),
  test_error_handling: () => ({
    isError: true,
    ...say('This tool intentionally returns an error for testing'),
  }),
  test_tool_with_logging: logThrice,
  test_logging_tool: logThrice,
  test_tool_with_progress: async (_, request) => {
    const progressToken = request._meta?.progressToken;
    for (const progress of progressToken === undefined ? [] : [0, 50, 100]) {
      await request.notify({
        method: 'notifications/progress',
        params: { progressToken, progress, total: 100 },
      });
      await pause(50);
    }
    return say('finished');
  },
};

export const resources = {
  'test://static-text': {
    mimeType: 'text/plain',
    text: 'This is the content of the static text resource.',
  },
  'test://static-binary': { mimeType: 'image/png', blob: PNG },
  'test://watched-resource': { mimeType: 'text/plain', text: 'watched' },
};

export function fromTemplate(uri) {
  const id = /^test:\/\/template\/(\w+)\/data$/.exec(uri)?.[1];
  const data = { id, templateTest: true, data: `Data for ID: ${id}` };
  return id && { mimeType: 'application/json', text: JSON.stringify(data) };
}

export const prompts = {
  test_simple_prompt: () => fromUser(text('This is a simple prompt for testing.')),
  test_prompt_with_arguments: ({ arg1, arg2 }) =>
    fromUser(text(`Prompt with arguments: arg1='${arg1}', arg2='${arg2}'`)),
  test_prompt_with_embedded_resource: ({ resourceUri }) =>
    fromUser(
      embedded(resourceUri, 'text/plain', 'Embedded resource content for testing.'),
      text('Please process the embedded resource above.'),
    ),
  test_prompt_with_image: () => fromUser(image, text('Please analyze the image above.')),
};
