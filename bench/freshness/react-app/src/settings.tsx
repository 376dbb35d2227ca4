import {
  Alert,
  Autocomplete,
  Button,
  Dialog,
  DialogActions,
  DialogContent,
  DialogTitle,
  Snackbar,
  Stack,
  TextField,
  Typography,
} from '@mui/material';
import { useState } from 'react';

const TOWNS = Array.from({ length: 20 }, (_, index) => `Town ${index + 1}`);
const RULES = Array.from(
  { length: 30 },
  (_, index) => `Rule ${index + 1}: keep the shelf dry and the door shut.`,
);

/** A form with a list of suggestions, a long dialog, and a toast that stays for a varying time. */
export function Settings() {
  const [showsRules, setShowsRules] = useState(false);
  const [toastMs, setToastMs] = useState(0);
  return (
    <Stack spacing={2} sx={{ width: 400 }}>
      <TextField label="Name" defaultValue="Pantry" />
      <Autocomplete
        options={TOWNS}
        renderInput={(field) => <TextField {...field} label="Town" />}
      />
      <Button onClick={() => setShowsRules(true)}>Read the rules</Button>
      <Button variant="contained" onClick={() => setToastMs(200 + Math.random() * 3000)}>
        Save
      </Button>
      <Dialog open={showsRules} onClose={() => setShowsRules(false)}>
        <DialogTitle>Rules</DialogTitle>
        <DialogContent dividers>
          {RULES.map((rule) => (
            <Typography key={rule} gutterBottom>
              {rule}
            </Typography>
          ))}
        </DialogContent>
        <DialogActions>
          <Button onClick={() => setShowsRules(false)}>Agree</Button>
        </DialogActions>
      </Dialog>
      <Snackbar open={toastMs > 0} autoHideDuration={toastMs || null} onClose={() => setToastMs(0)}>
        <Alert severity="success">Saved</Alert>
      </Snackbar>
    </Stack>
  );
}
