if ! command -v unskip; then
  : "${UNSKIP_URL:?Put unskip on the runner, or set the variable UNSKIP_URL to where its binary is}"
  mkdir -p "$RUNNER_TEMP/unskip-bin"
  curl --fail --silent --show-error --location --output "$RUNNER_TEMP/unskip-bin/unskip" -- "$UNSKIP_URL"
  chmod +x "$RUNNER_TEMP/unskip-bin/unskip"
  echo "$RUNNER_TEMP/unskip-bin" >> "$GITHUB_PATH"
fi
