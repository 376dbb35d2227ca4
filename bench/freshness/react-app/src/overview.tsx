import {
  Button,
  Card,
  CardContent,
  CircularProgress,
  Link,
  Stack,
  Tooltip,
  Typography,
} from '@mui/material';

const SHELVES = ['Tea and coffee', 'Grains', 'Jams', 'Spices', 'Snacks', 'Canned food'];

/** Holds what differs on every visit: a GIF, a spinner, and links with fresh ids. */
export function Overview() {
  return (
    <Stack spacing={2}>
      <Stack direction="row" spacing={2}>
        <Tooltip title="Counts every shelf again">
          <Button variant="contained">Count</Button>
        </Tooltip>
        <CircularProgress size={32} aria-label="Syncing" />
        <img src="/busy.gif" alt="Deliveries" height={32} />
      </Stack>
      {SHELVES.map((shelf, index) => (
        <Card key={shelf}>
          <CardContent sx={{ height: 220 }}>
            <Typography variant="h5">{shelf}</Typography>
            <Typography>{12 + index * 7} items are in stock.</Typography>
            <Link href={`/shelves/${crypto.randomUUID()}`}>Open the shelf</Link>
          </CardContent>
        </Card>
      ))}
    </Stack>
  );
}
