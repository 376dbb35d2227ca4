// A shell that fills the window, as most single-page apps have: only the main area scrolls.
import {
  AppBar,
  Box,
  CssBaseline,
  List,
  ListItemButton,
  SvgIcon,
  Toolbar,
  Typography,
} from '@mui/material';
import { useState } from 'react';
import { createRoot } from 'react-dom/client';
import { Orders } from './orders';
import { Overview } from './overview';
import { Settings } from './settings';
import { Stock } from './stock';

const SCREENS = { Overview, Orders, Stock, Settings };
type ScreenName = keyof typeof SCREENS;

function App() {
  const [current, setCurrent] = useState<ScreenName>('Overview');
  const Screen = SCREENS[current];
  return (
    <Box
      sx={{
        display: 'grid',
        height: '100vh',
        gridTemplate: 'auto minmax(0, 1fr) / 200px minmax(0, 1fr)',
      }}
    >
      <CssBaseline />
      <AppBar position="static" sx={{ gridColumn: '1 / 3' }}>
        <Toolbar sx={{ justifyContent: 'end', gap: 1 }}>
          <SvgIcon>
            <path d="M3 21 12 3l9 18z" />
          </SvgIcon>
          <Typography variant="h6">Pantry</Typography>
        </Toolbar>
      </AppBar>
      <List component="nav">
        {(Object.keys(SCREENS) as ScreenName[]).map((name) => (
          <ListItemButton key={name} selected={name === current} onClick={() => setCurrent(name)}>
            {name}
          </ListItemButton>
        ))}
      </List>
      <Box component="main" key={current} sx={{ overflow: 'auto', p: 3 }}>
        <Screen />
      </Box>
    </Box>
  );
}

createRoot(document.getElementById('root') as HTMLElement).render(<App />);
