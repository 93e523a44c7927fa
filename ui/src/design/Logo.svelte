<script lang="ts">
  import source from '../../../icons/unskip.svg';

  let { size }: { size: number } = $props();
</script>

<img src={source} alt="" width={size} height={size} />
