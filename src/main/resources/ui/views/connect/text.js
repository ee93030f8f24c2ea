export const quoted = JSON.stringify;
export const shell = (text) => (/^[\w./:@-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);
export const lines = (...each) => each.join('\n');
