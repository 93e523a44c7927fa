/** What a Linux desktop puts around the window: a bus, a keyring, notifications, a browser and a pointer. */

import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { onTestFinished } from 'vitest';
import type { Sandbox } from './sandbox';

/** It names no folder of services, so that the bus starts nothing by itself. */
const busSettings = (socket: string) => `<busconfig>
  <listen>unix:path=${socket}</listen>
  <policy context="default">
    <allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/>
  </policy>
</busconfig>`;

const DRAG_SOURCE = `#include <gtk/gtk.h>

static void give(GtkWidget *from, GdkDragContext *drag, GtkSelectionData *data, guint kind,
                 guint time, char **addresses) {
  gtk_selection_data_set_uris(data, addresses);
}

int main(int count, char **args) {
  gtk_init(NULL, NULL);
  GtkWidget *window = gtk_window_new(GTK_WINDOW_TOPLEVEL);
  gtk_window_set_title(GTK_WINDOW(window), "Dragged files");
  gtk_drag_source_set(window, GDK_BUTTON1_MASK, NULL, 0, GDK_ACTION_COPY);
  gtk_drag_source_add_uri_targets(window);
  g_signal_connect(window, "drag-data-get", G_CALLBACK(give), args + 1);
  gtk_widget_show(window);
  gtk_main();
}
`;

export class Desktop {
  readonly #sandbox: Sandbox;

  private constructor(sandbox: Sandbox) {
    this.#sandbox = sandbox;
  }

  /** Whatever the sandbox starts from now on finds this desktop's own bus. */
  static async start(sandbox: Sandbox): Promise<Desktop> {
    const desktop = new Desktop(sandbox);
    const settings = sandbox.write('bus.conf', busSettings(sandbox.path('bus')));
    const bus = desktop.#launch('dbus-daemon', `--config-file=${settings}`, '--print-address');
    [sandbox.env.DBUS_SESSION_BUS_ADDRESS] = await once(createInterface(bus.stdout), 'line');
    return desktop;
  }

  async startKeyring() {
    const options = ['--foreground', '--unlock', '--components=secrets'];
    this.#launch('gnome-keyring-daemon', ...options).stdin.end('the keyring’s password');
    await this.#awaitService('org.freedesktop.secrets');
    delete this.#sandbox.env.UNSKIP_ENV_TOKENS_ONLY;
  }

  /** Gives a way to read what the notification server has shown so far. */
  async startNotifications(): Promise<() => string> {
    let shown = '';
    this.#launch('stdbuf', '-oL', 'dunst', '-print').stdout.on('data', (text) => (shown += text));
    await this.#awaitService('org.freedesktop.Notifications');
    return () => shown;
  }

  /** Registers a default browser, and gives a way to read the addresses that it was asked for. */
  installBrowser(): () => string {
    const visits = this.#sandbox.write('visits', '');
    const script = this.#sandbox.write('browser.sh', `echo "$1" >> ${visits}`);
    const folder = '.local/share/applications';
    mkdirSync(this.#sandbox.path(folder), { recursive: true });
    this.#sandbox.write(
      `${folder}/browser.desktop`,
      `[Desktop Entry]\nType=Application\nName=Browser\nExec=sh ${script} %u\n`,
    );
    this.#sandbox.write(
      `${folder}/mimeapps.list`,
      '[Default Applications]\nx-scheme-handler/http=browser.desktop\n',
    );
    return () => readFileSync(visits, 'utf8');
  }

  /** Types a path into the native file dialog that has this title, and presses its button. */
  async choose(title: string, path: string, button: 'Open' | 'Save' = 'Open') {
    await this.#xdotool('search --sync --onlyvisible --name', title, 'windowfocus --sync sleep 1');
    // GTK accepts no typed folder while it shows the recent files.
    await this.#xdotool('key alt+Home sleep 1 key ctrl+l ctrl+a type', path);
    await this.#xdotool(`sleep 1 key alt+${button.charAt(0).toLowerCase()}`);
  }

  /** Drags files out of another program's window, and lets go over the middle of the screen. */
  async drop(...paths: string[]) {
    const [source, program] = [
      this.#sandbox.write('drag.c', DRAG_SOURCE),
      this.#sandbox.path('drag'),
    ];
    const flags = execFileSync('pkg-config', ['--cflags', '--libs', 'gtk+-3.0'], {
      encoding: 'utf8',
    });
    execFileSync('cc', [source, '-o', program, ...flags.trim().split(/\s+/)]);
    this.#launch(program, ...paths.map((path) => pathToFileURL(path).href));

    await this.#xdotool('search --sync --onlyvisible --name', 'Dragged files', 'sleep 1');
    const way = [60, 100, 300, 400, 420].map((at) => `mousemove ${at} ${at} sleep 0.3`).join(' ');
    await this.#xdotool(`mousemove 40 40 sleep 0.3 mousedown 1 ${way} mouseup 1`);
  }

  #launch(program: string, ...args: string[]) {
    const child = spawn(program, args, {
      env: this.#sandbox.env,
      stdio: ['pipe', 'pipe', 'ignore'],
    });
    onTestFinished(() => void child.kill());
    return child;
  }

  #awaitService(name: string) {
    return this.#run('gdbus', ['wait', '--session', '--timeout=60', name]);
  }

  /** `text` is one argument, whatever spaces it holds. */
  #xdotool(before: string, text?: string, after?: string) {
    const args = [...before.split(' '), ...(text ? [text] : []), ...(after?.split(' ') ?? [])];
    return this.#run('xdotool', args);
  }

  #run(program: string, args: string[]) {
    return promisify(execFile)(program, args, { env: this.#sandbox.env, timeout: 90_000 });
  }
}
