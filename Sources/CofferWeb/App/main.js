import { hasEnded, end } from './core/locking.js';
import { show } from './core/router.js';
import { on, refreshState, state } from './core/store.js';
import { mountShell } from './shell/shell.js';

const app = document.getElementById('app');
let showing;
let unlock;

on('state', ({ polled }) => {
  if (state.state === 'gone') return end(state.problem);
  if (showing === 'open') return state.unlock === unlock ? undefined : end();
  // First run goes on after the vault is made, and says itself when it is done.
  if (showing === state.state || (showing === 'absent' && polled)) return;
  showing = state.state;
  unlock = state.unlock;
  if (showing === 'open') mountShell(app);
  else show(app, showing === 'absent' ? 'welcome' : 'lock');
});

async function poll() {
  if (hasEnded()) return;
  await refreshState({ polled: true });
  setTimeout(poll, 1000);
}

poll();
addEventListener('pageshow', (event) => event.persisted && location.reload());
document.addEventListener('visibilitychange', () => document.hidden || refreshState({ polled: true }));
// A file that is dropped where nothing takes it would replace the app.
for (const name of ['dragover', 'drop']) {
  addEventListener(name, (event) => event.dataTransfer?.types.includes('Files') && event.preventDefault());
}
