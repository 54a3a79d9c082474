import { expect } from '@playwright/test';
import { fromMenu, parameter, press, status, test } from './support.js';

test('the guide leads to a fault, which is explained in Chinese too, and the language is kept', async ({
  page,
  site,
}) => {
  await page.goto(site.url);
  await press(page, 'Learn');
  await press(page, 'A remainder');
  await expect(status(page)).toContainText('256 elements wrong');
  await fromMenu(page, '简体中文');
  await expect(page.getByRole('region', { name: '诊断' })).toContainText('有 256 个从未被核函数写入');
  for (let lesson = 0; lesson < 3; lesson++) await press(page, '下一节');
  await expect(page.getByRole('region', { name: '访问范围' })).toContainText('mask 100 个元素，迭代 3 次');
  await page.reload();
  await expect(status(page)).toContainText('与参考结果一致');
  await expect(page.locator('html')).toHaveAttribute('lang', 'zh-Hans');
});

test('on a phone a lesson shows its messages, and opening it again keeps a repair', async ({ page, site }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await page.goto(site.url);
  await press(page, 'Learn');
  await press(page, 'A remainder');
  await expect(page.getByRole('region', { name: 'Learn' }).getByText('error[unwritten-output]')).toBeVisible();
  await parameter(page, 'totalLength').fill('14336');
  await expect(status(page)).toContainText('Matches the reference');
  for (let times = 0; times < 2; times++) await press(page, 'Learn');
  await expect(page.getByRole('region', { name: 'Learn' })).toBeVisible();
  await expect(parameter(page, 'totalLength')).toHaveValue('14336');
});

test("the address's language lasts until the menu changes it", async ({ page, site }) => {
  await page.goto(`${site.url}?lang=zh`);
  await parameter(page, 'tileNum').fill('4');
  await page.reload();
  await expect(status(page)).toContainText('与参考结果一致');
  await press(page, '菜单');
  await press(page, 'English');
  await page.reload();
  await expect(status(page)).toContainText('Matches the reference');
});

test('a lesson follows the advice until there is none, and the advice leads to its line', async ({ page, site }) => {
  await page.goto(site.url);
  for (const button of ['Learn', 'Next', 'Next']) await press(page, button);
  const advice = page.getByRole('region', { name: 'Advice' });
  await expect(advice.getByRole('listitem').first()).toContainText('64 times as long');
  await advice
    .getByRole('button', { name: /^add\.asc:/ })
    .first()
    .click();
  await expect(page.locator('.cm-activeLine')).toContainText('DataCopy');
  await press(page, 'Tuned');
  await expect(advice).toContainText('No change');
  await page.getByRole('tab', { name: 'Timeline' }).click();
  await press(page, 'Critical path');
  await expect.poll(() => page.locator('.tracks').evaluate((tracks) => tracks.scrollTop)).toBeGreaterThan(0);
});
