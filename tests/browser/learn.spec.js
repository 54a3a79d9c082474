import { expect } from '@playwright/test';
import { fromMenu, press, status, test } from './support.js';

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
  await press(page, '下一节');
  await press(page, '下一节');
  await expect(page.getByRole('region', { name: '访问范围' })).toContainText('mask 100 个元素，迭代 3 次');
  await page.reload();
  await expect(status(page)).toContainText('与参考结果一致');
  await expect(page.locator('html')).toHaveAttribute('lang', 'zh-Hans');
});
