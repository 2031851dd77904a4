#!/bin/sh
# Runs the GPU kit (scripts/gpu-kit.js) and writes its results to the folder given.
# Any further arguments go to the benchmark, which takes its Python from PYTHON.
kit=$(cd "$(dirname "$0")" && pwd)
out=${1:-.}
[ $# -gt 0 ] && shift
mkdir -p "$out"
export LD_LIBRARY_PATH="${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$kit/lib"

# Containers often have NVIDIA's driver but not the file that tells Vulkan about it.
if [ -z "${VK_ICD_FILENAMES:-}" ] && command -v nvidia-smi >/dev/null &&
  ! ls /usr/share/vulkan/icd.d /etc/vulkan/icd.d 2>/dev/null | grep -q nvidia; then
  driver=libGLX_nvidia.so.0
  ldconfig -p | grep -q libEGL_nvidia && driver=libEGL_nvidia.so.0
  echo "{\"file_format_version\":\"1.0.0\",\"ICD\":{\"library_path\":\"$driver\",\"api_version\":\"1.3.0\"}}" >"$kit/icd.json"
  export VK_ICD_FILENAMES="$kit/icd.json"
fi

status=0
"$kit/bin/node" "$kit/dist/node/checks.js" >"$out/checks.txt" || status=1
cat "$out/checks.txt"
"$kit/bin/node" "$kit/dist/node/bench.js" --node --json --offline "$kit/corpus.json" "$@" \
  >"$out/bench.json" || status=1
exit $status
