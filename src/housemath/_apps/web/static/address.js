// A page and its form live in the URL's fragment, which a browser sends to no server.

export function link(page, values = {}) {
  const query = new URLSearchParams(values).toString();
  return `#/${page}${query && "?"}${query}`;
}

export function current() {
  const [, page, query] = /^#?\/?([^?]*)\??(.*)$/s.exec(location.hash);
  return { page, values: Object.fromEntries(new URLSearchParams(query)) };
}

export const remember = (values) => history.replaceState(null, "", link(current().page, values));
