import { Box, Chip, ListItem, ListItemText } from '@mui/material';
import { useVirtualizer } from '@tanstack/react-virtual';
import { useRef } from 'react';

const ROW_HEIGHT = 48;

/** A virtual list: only the rows in sight are in the document. */
export function Stock() {
  const scroller = useRef<HTMLElement>(null);
  const list = useVirtualizer({
    count: 40,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
  });
  return (
    <Box ref={scroller} sx={{ height: 560, overflow: 'auto' }}>
      <Box sx={{ position: 'relative', height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ index, start }) => (
          <ListItem
            key={index}
            component="div"
            divider
            sx={{ position: 'absolute', top: start, height: ROW_HEIGHT }}
          >
            <ListItemText>Jar {index + 1}</ListItemText>
            <Chip
              size="small"
              label={index % 7 ? 'Full' : 'Low'}
              color={index % 7 ? 'success' : 'warning'}
            />
          </ListItem>
        ))}
      </Box>
    </Box>
  );
}
