/** Work on whole files, which the app does in a worker so that the page stays quick. */
import { zipSync } from 'fflate';
import { chooseColumns, type ColumnChoice } from '../data/columns';
import { findJunk } from '../data/junk';
import { readTable } from '../data/read-table';
import type { Table } from '../data/table';
import { traitsOf } from '../data/traits';
import { BYTE_ORDER_MARK, writeCsv } from '../data/write-csv';
import { bytesOf, fromBlobs } from './blobs';
import { lookUpModel, openModel } from './own-model';

export interface OpenedFile {
  table: Table;
  choice: ColumnChoice;
}

export const fileWork = {
  async open(file: File, header?: boolean): Promise<OpenedFile> {
    const table = readTable(file.name, await bytesOf(file), header);
    return { table, choice: chooseColumns(table) };
  },

  junk: findJunk,
  openModel,
  lookUpModel,
  traitsOf,

  csv(...args: Parameters<typeof writeCsv>): Blob {
    return new Blob([BYTE_ORDER_MARK, writeCsv(...args)], { type: 'text/csv' });
  },

  /** Stored, not deflated: weights hardly compress. */
  async zip(files: Record<string, Blob>): Promise<Blob> {
    const contents = await fromBlobs(files);
    return new Blob([zipSync(contents, { level: 0 }) as BlobPart], { type: 'application/zip' });
  },
};
