import { createHash, generateKeyPairSync } from 'node:crypto';

// Secrets are made at run time, so that this repository holds none.
const random = (seed, length) =>
  createHash('sha512').update(seed).digest('base64').replace(/\W/g, '').slice(0, length);

export const GITHUB_TOKEN = `ghp_${random('github', 36)}`;
export const AWS_KEY_ID = `AKIA${random('aws', 16).toUpperCase()}`;
export const STRIPE_KEY = `sk_live_${random('stripe', 24)}`;
export const GENERATED = `${random('key', 31)}7`;

export const privateKey = () =>
  generateKeyPairSync('rsa', { modulusLength: 1024 }).privateKey.export({
    type: 'pkcs1',
    format: 'pem',
  });
