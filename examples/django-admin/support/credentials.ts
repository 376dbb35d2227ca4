// The two users that app/seed.py makes. A real project keeps these in .env.local.
for (const role of ['admin', 'editor']) {
  process.env[`CABINET_VERIFY_${role.toUpperCase()}_USERNAME`] ??= role;
  process.env[`CABINET_VERIFY_${role.toUpperCase()}_PASSWORD`] ??= 'throwaway-pw-1';
}
