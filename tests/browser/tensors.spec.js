import { expect } from '@playwright/test';
import { cellAt, download, press, status, tableRows, test } from './support.js';

const selection = (page) => page.locator('.selection code').first();

async function goTo(page, index) {
  await page.getByLabel('Go to index').fill(index);
  await page.keyboard.press('Enter');
}

async function valueAt(page, index) {
  await goTo(page, index);
  await expect(selection(page)).toContainText(`[${index}] =`);
  return (await selection(page).textContent()).split(' = ')[1];
}

test('a tensor is shown in decimal or hex, and saved with the same bits', async ({ page, site }) => {
  await page.goto(`${site.url}?set=tileNum=7`);
  await expect(page.locator('.statistics')).toContainText('unwritten256');
  const value = Number(await valueAt(page, '9'));
  await press(page, 'Hex');
  const bits = new Uint16Array(Float16Array.of(value).buffer)[0];
  await expect(selection(page)).toHaveText(`z[9] = 0x${bits.toString(16).padStart(4, '0')}`);

  const save = (kind) => download(page, () => page.getByLabel('Save as').selectOption(kind));
  const [bin, npy, csv] = [await save('bin'), await save('npy'), await save('csv')];
  expect(bin.readUInt16LE(2 * 9)).toBe(bits);
  expect(npy.toString('latin1', 0, 128)).toMatch(
    /^\x93NUMPY.{4}\{'descr': '<f2', 'fortran_order': False, 'shape': \(16384,\), \} +\n$/s,
  );
  expect(npy.subarray(128).equals(bin)).toBe(true);
  expect(Number(csv.toString().split('\n')[9])).toBe(value);
});

test('a matrix is shown logically or as stored, inputs too', async ({ page, site }) => {
  await page.goto(`${site.url}?kernel=matmul_tik`);
  await expect(status(page)).toContainText('Matches the reference');
  await page.getByRole('group', { name: 'Tensor' }).getByRole('button').first().click();
  const logical = await valueAt(page, '3, 37');
  await press(page, 'As stored');
  // The first input lies as [K / k0, M, k0].
  const k0 = Number(/(\d+)\]$/.exec(await page.locator('aicore-tensors .muted code').first().textContent())[1]);
  expect(await valueAt(page, `${Math.floor(37 / k0)}, 3, ${37 % k0}`)).toBe(logical);
});

test('among 16 million elements, one that is unwritten shows in the map and the table reaches it', async ({
  page,
  site,
}) => {
  await page.goto(`${site.url}?set=totalLength=16777217,tileNum=256`);
  await expect(status(page)).toContainText('1 element wrong');
  await expect.poll(async () => (await tableRows(page)).at(-1)?.[0]).toBe('16777216');
  await expect(cellAt(page)).toHaveText('unwritten');
  expect(await page.getByRole('gridcell').count()).toBeLessThan(400);
  await page.getByRole('grid').press('ArrowUp');
  await expect(selection(page)).toContainText('z[16777215]');
  await page.getByRole('grid').evaluate((grid) => grid.scrollTo(0, grid.scrollHeight / 2));
  await expect.poll(async () => Math.round(Number((await tableRows(page))[0][0]) / 2 ** 20)).toBe(8);

  await press(page, 'Heat map');
  const markedPixels = (canvas) => {
    const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    return data.filter((red, at) => at % 4 === 0 && red > 200 && data[at + 2] < 50).length;
  };
  await expect.poll(() => page.locator('.picture canvas').evaluate(markedPixels)).toBe(1);
});
