<!-- Says what fixing would change, before any file is written. -->
<script lang="ts">
  import type { FixSafety } from '$/bindings/FixSafety';
  import type { LintFinding } from '$/bindings/LintFinding';
  import Button from '$/design/Button.svelte';
  import Dialog from '$/design/Dialog.svelte';
  import { count, fileName } from '$/design/format';
  import type { Answering } from '$/shell/dialogs.svelte';
  import Sentence from '$/design/Sentence.svelte';
  import Table from '../parts/Table.svelte';

  let { findings, close }: { findings: LintFinding[] } & Answering<FixSafety> = $props();

  let unsafeToo = $state(false);

  const unsafe = $derived(findings.filter(({ fix }) => fix === 'unsafe'));
  const fixed = $derived(findings.filter(({ fix }) => fix === 'safe' || (fix && unsafeToo)));
</script>

<Dialog
  title="Fix the catalog"
  subtitle="The files in your work tree are edited. Nothing is committed."
  size="medium"
  {close}
  submit={() => fixed.length > 0 && close(unsafeToo ? 'unsafe' : 'safe')}
>
  {#if unsafe.length > 0}
    <label class="row">
      <input type="checkbox" bind:checked={unsafeToo} />
      Include {count(unsafe.length, 'fault')} whose fix changes where a test runs
    </label>
  {/if}
  {#if fixed.length > 0}
    <Table columns={['Where', 'Fault']} rows={fixed}>
      {#snippet children({ file, line, message })}
        <td class="tight muted">{fileName(file)}:{line}</td>
        <td><Sentence text={message} /></td>
      {/snippet}
    </Table>
  {/if}
  {#snippet footer()}
    <Button kind="primary" type="submit" keys="enter" data-focus disabled={fixed.length === 0}>
      Fix {count(fixed.length, 'fault')}
    </Button>
  {/snippet}
</Dialog>
