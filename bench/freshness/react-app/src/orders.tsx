import {
  Button,
  Menu,
  MenuItem,
  Skeleton,
  Table,
  TableBody,
  TableCell,
  TableContainer,
  TableHead,
  TableRow,
} from '@mui/material';
import { useEffect, useState } from 'react';

type Order = Record<'number' | 'item' | 'total', string>;
const COLUMNS = ['number', 'item', 'total'] as const;

function download(orders: Order[]): void {
  const lines = orders.map((order) => COLUMNS.map((column) => order[column]).join());
  const href = URL.createObjectURL(new Blob([lines.join('\n')]));
  Object.assign(document.createElement('a'), { href, download: 'orders.csv' }).click();
}

/** A table that loads late and scrolls both ways under a sticky head. */
export function Orders() {
  const [orders, setOrders] = useState<Order[]>();
  const [menuAnchor, setMenuAnchor] = useState<Element>();
  useEffect(() => {
    fetch('/api/orders').then(async (response) => setOrders(await response.json()));
  }, []);
  if (!orders) return <Skeleton height={400} />;
  const close = () => setMenuAnchor(undefined);
  return (
    <>
      <Button onClick={(event) => setMenuAnchor(event.currentTarget)}>Export</Button>
      <Menu open={Boolean(menuAnchor)} anchorEl={menuAnchor} onClose={close} onClick={close}>
        <MenuItem onClick={() => download(orders)}>As CSV</MenuItem>
        <MenuItem disabled>As PDF</MenuItem>
      </Menu>
      <TableContainer sx={{ maxHeight: 520 }}>
        <Table stickyHeader size="small" sx={{ minWidth: 1500 }}>
          <TableHead>
            <TableRow>
              {COLUMNS.map((column) => (
                <TableCell key={column}>{column}</TableCell>
              ))}
            </TableRow>
          </TableHead>
          <TableBody>
            {orders.map((order) => (
              <TableRow key={order.number} hover>
                {COLUMNS.map((column) => (
                  <TableCell key={column}>{order[column]}</TableCell>
                ))}
              </TableRow>
            ))}
          </TableBody>
        </Table>
      </TableContainer>
    </>
  );
}
