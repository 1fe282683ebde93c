// The phone's requests. Addresses are relative, since the page's own holds the secret.

/**
 * @param {'state'|'codes'} route
 * @returns {Promise<any>} Rejects if the server has gone, or no longer takes this page's secret.
 */
export async function ask(route) {
  const response = await fetch(route, { cache: 'no-store', signal: AbortSignal.timeout(10000) });
  if (!response.ok) throw new Error(`Status ${response.status}`);
  return response.json();
}

/**
 * Sends a file, by XMLHttpRequest because fetch reports no progress.
 * @param {File} file
 * @param {(fraction: number) => void} onProgress
 * @returns {Promise<void>}
 */
export function send(file, onProgress) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open('POST', 'upload');
    request.responseType = 'json';
    request.setRequestHeader('Coffer-File', encodeURIComponent(JSON.stringify({ name: file.name })));
    request.setRequestHeader('Coffer-Errors', 'in-body');
    request.upload.onprogress = (event) => onProgress(event.total ? event.loaded / event.total : 0);
    request.onloadend = () => {
      if (request.status === 200 && request.response && !request.response.error) resolve();
      else reject(new Error(request.response?.error?.message ?? 'the connection was lost.'));
    };
    request.send(file);
  });
}
