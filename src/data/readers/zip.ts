/** The files in a zip. Each is held to its stated size and its checksum, which fflate does not do. */
import {
  Uint8ArrayReader,
  WARNING_TRAILING_CENTRAL_DIRECTORY_DATA,
  ZipReader,
} from '@zip.js/zip.js/lib/zip-core-custom.js';
import { checkShape, checkSize } from '../limits';
import { damaged, type Entry } from './source';

const refuse = damaged('This zip or Excel file');

export async function entriesOf(bytes: Uint8Array): Promise<Entry[]> {
  const settings = { useWebWorkers: false, checkCrc32: true };
  const zip = new ZipReader(new Uint8ArrayReader(bytes), settings);
  const listed = await zip.getEntries().catch(refuse);
  if (zip.warnings?.some(({ reason }) => reason === WARNING_TRAILING_CENTRAL_DIRECTORY_DATA))
    refuse(new Error('its list of files is longer than it says'));
  const files = listed.filter((entry) => !entry.directory);
  checkShape(files.length);
  checkSize(
    files.reduce((all, file) => all + file.uncompressedSize, 0),
    'unpacks to',
  );
  if (files.some(({ encrypted }) => encrypted))
    throw new Error('This zip has a password. Unpack it, and open the folder.');
  return files.map((file) => ({
    path: file.filename.replaceAll('\\', '/'),
    size: file.uncompressedSize,
    bytes: () =>
      file.arrayBuffer().then((buffer) => new Uint8Array(buffer), damaged(file.filename)),
  }));
}
