#!/bin/sh
# Starts the Django admin on 127.0.0.1:$PORT, with a fresh database. $DJANGO_ENV names a conda
# environment that has Django and docutils. Without it, micromamba makes one for $DJANGO_VERSION.
set -eu
cd "$(dirname "$0")"
if [ -z "${DJANGO_ENV:-}" ]; then
  version=${DJANGO_VERSION:-5.2.9}
  DJANGO_ENV=${TMPDIR:-/tmp}/cabinet-verify-django-$version
  if [ ! -f "$DJANGO_ENV/ready" ]; then
    rm -rf "$DJANGO_ENV"
    micromamba create -y -q -p "$DJANGO_ENV" --override-channels -c conda-forge \
      python=3.12 "django=$version" docutils
    touch "$DJANGO_ENV/ready"
  fi
fi
port=${PORT:-8417}
SHOP_DB=${TMPDIR:-/tmp}/cabinet-verify-shop-$port.sqlite3
rm -f "$SHOP_DB"
export SHOP_DB DJANGO_SETTINGS_MODULE=settings PYTHONDONTWRITEBYTECODE=1
python=$DJANGO_ENV/bin/python
"$python" -m django migrate --run-syncdb -v0
"$python" -m django shell -v0 -c "import seed"
exec "$python" -m django runserver --noreload "127.0.0.1:$port"
