#!/usr/bin/env bash
# Installs the servers and clients of the real-server suite under $OCLI_TOOLS. Then:
#
#   OCLI_BIN=target/release/ocli ~/.cache/ocli-tools/venv/bin/pytest tests/real
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/../../scripts/tools.sh"

install_debian dbus fish git gnome-keyring nginx-light openssl time zsh
python3 -c 'import ensurepip' 2>/dev/null || install_debian python3-venv
command -v npm >/dev/null || install_debian npm

provide gitea from_conda gitea=1.25.5
provide kubernetes from_conda kubernetes-server=1.34.3 etcd=3.4.16
provide vault from_conda vault=2.0.1
provide seaweedfs from_conda seaweedfs=4.18
provide autorest from_npm @microsoft.azure/autorest.testserver@3.3.51
provide oidc from_npm oidc-provider@9.16.1
provide venv from_pypi django==5.2.20 djangorestframework==3.18.3 djangorestframework-simplejwt==5.5.1 \
    drf-spectacular==0.30.0 fastapi==0.170.9 mcp==2.4.1 pexpect==4.9.0 pytest==9.2.0 \
    python-multipart==0.0.34 requests==2.34.2 ruff==0.17.8 uvicorn==0.54.0
